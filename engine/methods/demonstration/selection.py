"""Entity-oriented demonstrations: one shot for each type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from spanseed.engine.records import Example, Words

_DRAWS_FOR_A_NEW_COMBINATION = 100


class Selector(Protocol):
    @property
    def shots(self) -> Sequence[Example]:
        """All that it chooses from."""

    def choose(self, sentences: Sequence[Words], turn: int) -> list[tuple[Example, ...]]:
        """Each sentence's shots. They depend on nothing but the sentence and the `turn`."""


@dataclass(frozen=True)
class Fixed:
    shots: tuple[Example, ...]

    def choose(self, sentences: Sequence[Words], turn: int) -> list[tuple[Example, ...]]:
        return [self.shots] * len(sentences)


@dataclass(frozen=True)
class Drawn:
    shots: tuple[Example, ...]

    def choose(self, sentences: Sequence[Words], turn: int) -> list[tuple[Example, ...]]:
        groups = _by_type(self.shots)
        draws = (Random(ascii((turn, *words))) for words in sentences)
        return [tuple(rng.choice(group) for group in groups) for rng in draws]


def single_shots(examples: Sequence[Example]) -> tuple[Example, ...]:
    return tuple(Example(e.words, (mention,)) for e in examples for mention in e.mentions)


def combinations(
    examples: Sequence[Example], depth: int, rng: Random
) -> Iterator[tuple[Example, ...]]:
    """The most frequent mention of each type; then other picks from the `depth` most frequent."""
    ranked = [_by_frequency(group)[:depth] for group in _by_type(single_shots(examples))]
    seen = [tuple(group[0] for group in ranked)]
    yield seen[0]
    for _ in range(_DRAWS_FOR_A_NEW_COMBINATION):
        if (picks := tuple(rng.choice(group) for group in ranked)) not in seen:
            seen.append(picks)
            yield picks


def _by_type(shots: Sequence[Example]) -> list[list[Example]]:
    groups: dict[str, list[Example]] = defaultdict(list)
    for shot in shots:
        groups[shot.mentions[0].label].append(shot)
    return [groups[label] for label in sorted(groups)]


def _by_frequency(shots: Sequence[Example]) -> list[Example]:
    """Each distinct mention once, in the first sentence that has it."""
    names = [shot.words[shot.mentions[0].start : shot.mentions[0].end] for shot in shots]
    first = dict(zip(reversed(names), reversed(shots), strict=True))
    return [first[name] for name, _ in Counter(names).most_common()]
