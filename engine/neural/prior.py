"""What a start expects of each type from its description, before any example of it."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.models.settings import PriorSettings
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import Standardiser
from spanseed.engine.neural.heads import Heads
from spanseed.engine.neural.phrases import embed_sentences
from spanseed.engine.records import EntityType
from spanseed.engine.start import Start

_NAME_SHARE, _USUAL_LIKENESS, _MOST_NOVELTY = 0.4, 0.65, 0.45
# To a sentence encoder, "a place that is not a country" is close to "a country".
_EXCEPTION = re.compile(
    r"\W+(?:(?:that|who|which) (?:is|are) not|but not|other than|rather than|except|excluding)\b"
)
# By the encoder's fingerprint and the text. The live model asks again after every decision.
_embedded: dict[tuple[str | None, str], Tensor] = {}


def prior_heads(
    encoder: Encoder,
    start: Start,
    types: Sequence[EntityType],
    settings: PriorSettings,
) -> Heads:
    """Classifiers for a fit to shrink towards, on the CPU. "Other" scores zero."""
    weights = {name: torch.from_numpy(array) for name, array in start.weights.items()}
    embeddings = _embed_types(encoder, weights, types)
    matched = functional.linear(embeddings, weights["match.weight"], weights["match.bias"])
    # At one length, since a type that is unlike the training types gets a short vector.
    by_match = weights["match.norm"] * functional.normalize(matched[:, :-1])
    by_meaning = weights["meaning.norm"] * functional.normalize(
        embeddings @ weights["meaning.weight"]
    )

    # The less a type is like any training type, the less the match head knows of it.
    nearest = (embeddings @ weights["training_types"].T).amax(dim=1, keepdim=True)
    novelty = (_USUAL_LIKENESS - nearest).clamp(-_MOST_NOVELTY, _MOST_NOVELTY)
    matrix = (settings.match_weight - settings.novel_match * novelty) * by_match
    matrix += (settings.meaning_weight + settings.novel_meaning * novelty) * by_meaning
    # What all types share says whether a word is a name at all, which the match head knows better.
    shared = settings.shared_match * by_match - settings.shared_meaning * by_meaning
    matrix += shared.sum(dim=0) / (len(types) + 3)
    bias = settings.type_bias + settings.novel_bias * novelty[:, 0]
    return Heads(
        functional.pad(matrix, (0, 0, 1, 0)),
        functional.pad(bias, (1, 0)),
        weights["link.weight"],
        weights["link.bias"],
    )


def standardise_as(start: Start, standardiser: Standardiser) -> None:
    """A start's heads work only in the space that it was trained in."""
    names = standardiser.state_dict()
    standardiser.load_state_dict(
        {name: torch.from_numpy(start.weights[f"standardise.{name}"]) for name in names}
    )


def _embed_types(
    encoder: Encoder, weights: dict[str, Tensor], types: Sequence[EntityType]
) -> Tensor:
    """[N, width], from each type's name, its description, and the two as one sentence."""
    texts = [_EXCEPTION.split(t.description)[0] or t.name for t in types]
    both = [f"{t.name}: {text}" for t, text in zip(types, texts, strict=True)]
    embedded = _embed(encoder, [*(t.name for t in types), *texts, *both]).unflatten(0, (3, -1))
    names = functional.normalize(embedded[0] - weights["name_mean"])
    sentences = functional.normalize(embedded[1:] - weights["description_mean"], dim=2)
    return functional.normalize(_NAME_SHARE * names + sentences.sum(dim=0))


def _embed(encoder: Encoder, texts: Sequence[str]) -> Tensor:
    """By the encoder as it was published, which was trained to embed whole sentences."""
    key = encoder.source.fingerprint
    if new := [text for text in dict.fromkeys(texts) if (key, text) not in _embedded]:
        embedded = embed_sentences(encoder.original(), new)
        _embedded.update(((key, text), row) for text, row in zip(new, embedded, strict=True))
    return torch.stack([_embedded[key, text] for text in texts])
