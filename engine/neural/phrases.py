"""One vector for a whole phrase: a name, a description or a sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor

from spanseed.engine.neural.devices import batch_positions
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.passages import like_lengths, windows
from spanseed.engine.protocols import Words
from spanseed.engine.records import EntityType
from spanseed.engine.words import words_of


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
    lengths = [2 + sum(map(len, pieces)) for _, pieces, _ in parts]
    for indices in like_lengths(lengths, batch_positions(encoder.device)):
        batch = [parts[index] for index in indices]
        states, _ = encoder(encoder.pack([pieces for _, pieces, _ in batch]))
        for (row, _, kept), words in zip(batch, states.cpu(), strict=True):
            sums[row] += words[kept].sum(dim=0)
    return torch.stack([sums[rows[tuple(phrase)]] / len(phrase) for phrase in phrases])


def embed_descriptions(encoder: Encoder, types: Sequence[EntityType]) -> Tensor:
    return embed_phrases(encoder, [words_of(f"{t.name}: {t.description}") for t in types])
