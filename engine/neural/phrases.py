"""One vector for a whole phrase: a name, a description or a sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.models.windows import windows
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import EntityType, Words
from spanseed.engine.text.tokenize import words_of


@torch.no_grad()
def embed_phrases(encoder: Encoder, phrases: Sequence[Words]) -> Tensor:
    """[phrases, width], on the CPU: the mean state of each phrase's words."""
    rows = {phrase: row for row, phrase in enumerate(dict.fromkeys(map(tuple, phrases)))}
    parts = [
        (row, pieces[window.read], window.kept)
        for row, pieces in enumerate(encoder.pieces(list(rows)))
        for window in windows([len(word) for word in pieces], encoder.window - 2)
    ]
    sums = torch.zeros(len(rows), encoder.width)
    for batch, states in encoder.in_batches(
        parts,
        lambda part: 2 + sum(map(len, part[1])),
        lambda some: encoder(encoder.pack([pieces for _, pieces, _ in some]))[0],
    ):
        for (row, _, kept), words in zip(batch, states.cpu(), strict=True):
            sums[row] += words[kept].sum(dim=0)
    return torch.stack([sums[rows[tuple(phrase)]] / len(phrase) for phrase in phrases])


def embed_sentences(encoder: Encoder, texts: Sequence[str]) -> Tensor:
    """[texts, width], on the CPU and of unit length."""
    phrases = [words_of(text.replace("_", " ")) for text in texts]
    return functional.normalize(embed_phrases(encoder, phrases))


def embed_descriptions(encoder: Encoder, types: Sequence[EntityType]) -> Tensor:
    return embed_phrases(encoder, [words_of(f"{t.name}: {t.description}") for t in types])
