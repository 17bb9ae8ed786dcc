"""Varying what the student reads, so that it learns what mentions are like and not a list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

import numpy as np
import torch
from torch import Tensor

from spanseed.engine.distillation.targets import Target

_REPLACED_SHARE = 0.25
_NOISE = 0.75  # of the embeddings' own standard deviation


def with_mentions_replaced(targets: Sequence[Target], rng: Random) -> Iterator[list[Target]]:
    """Epoch after epoch, in which some mentions give way to others of their type.

    This is Dai and Adel's (2020) mention replacement, but a rare phrase is drawn as often as a
    common one. A phrase brings its own probabilities along.
    """
    distinct: dict[str, dict[tuple[str, ...], Target]] = defaultdict(dict)
    for target in targets:
        for mention in target.mentions:
            phrase = _part(target, mention.start, mention.end)
            distinct[mention.label].setdefault(tuple(phrase.words), phrase)
    phrases = {label: list(own.values()) for label, own in distinct.items()}

    def varied(target: Target) -> Target:
        parts, end = [], 0
        for mention in target.mentions:
            if rng.random() < _REPLACED_SHARE:
                parts += [_part(target, end, mention.start), rng.choice(phrases[mention.label])]
                end = mention.end
        parts.append(_part(target, end, len(target.words)))
        words = tuple(chain.from_iterable(part.words for part in parts))
        return Target(words, np.concatenate([part.chances for part in parts]))

    while True:
        yield list(map(varied, targets))


def with_noise(embedded: Tensor, deviation: float) -> Tensor:
    """`deviation` is the standard deviation of the pretrained embeddings."""
    return embedded + _NOISE * deviation * torch.randn_like(embedded)


def _part(target: Target, start: int, end: int) -> Target:
    return Target(target.words[start:end], target.chances[start:end])
