"""How far people agree: pairwise entity F1 with a bootstrap interval, and word-level kappa."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from spanseed.engine.evaluation.intervals import DRAWS, Interval, Pairing, interval_of, paired
from spanseed.engine.evaluation.metrics import f1_score
from spanseed.engine.records import Example, Mention

Pair = tuple[str, str]


class Double(NamedTuple):
    """One sentence, cut into the same words, as two people labelled it."""

    sentence: Hashable  # the same for every pair that labelled it
    people: Pair
    first: Example
    second: Example

    def sides(self) -> tuple[list[Mention], list[Mention]]:
        """Their mentions, of the types that both looked for."""
        unchecked = self.first.unchecked | self.second.unchecked
        first, second = ([m for m in e.mentions if m.label not in unchecked] for e in self[2:])
        return first, second

    def disagreements(self) -> Iterator[Pairing]:
        first, second = self.sides()
        pairs = paired(Example(self.first.words, tuple(first)), second)
        return (pair for pair in pairs if not pair.right)


@dataclass(frozen=True)
class Agreement:
    """Each figure is a mean over the pairs of people, and None where no pair has one."""

    f1: Interval | None
    kappa: float | None
    sentences: int
    entities: int  # that anyone marked in them
    types: dict[str, float]  # F1


def agreement(doubles: Sequence[Double]) -> Agreement:
    by_pair: dict[Pair, list[Double]] = defaultdict(list)
    for double in doubles:
        by_pair[double.people].append(double)
    by_type = defaultdict(list)
    for own in by_pair.values():
        for label, f1 in _f1_by_type(own).items():
            by_type[label].append(f1)
    kappas = [kappa for own in by_pair.values() if (kappa := _kappa(own)) is not None]
    return Agreement(
        _mean_f1(doubles, list(by_pair)),
        fmean(kappas) if kappas else None,
        len({double.sentence for double in doubles}),
        len({(d.sentence, mention) for d in doubles for side in d.sides() for mention in side}),
        {label: fmean(scores) for label, scores in sorted(by_type.items())},
    )


def kind_of(pair: Pairing) -> str:
    """Of a disagreement: "missed" by one of the two, another "type", or another "edge"."""
    if not (pair.truth and pair.guess):
        return "missed"
    return "edge" if pair.truth.label == pair.guess.label else "type"


def _f1_by_type(doubles: Iterable[Double]) -> dict[str, float]:
    shared: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    for first, second in map(Double.sides, doubles):
        shared.update(mention.label for mention in set(first) & set(second))
        marked.update(mention.label for mention in first + second)
    return {label: f1_score(float(shared[label]), count, 0) for label, count in marked.items()}


def _mean_f1(doubles: Sequence[Double], pairs: Sequence[Pair]) -> Interval | None:
    """A Bayesian bootstrap over sentences, each with one weight for all its pairs."""
    tallies: dict[Hashable, list[tuple[int, int, int]]] = defaultdict(list)
    for double in doubles:
        first, second = map(set, double.sides())
        own = (pairs.index(double.people), len(first & second), len(first) + len(second))
        tallies[double.sentence].append(own)
    rng, totals = np.random.default_rng(0), np.zeros((len(pairs), 2, 1 + DRAWS))
    # The weights of sentences with equal tallies add up to one draw from a gamma distribution.
    for rows, count in sorted(Counter(tuple(sorted(own)) for own in tallies.values()).items()):
        weights = np.append(count, rng.gamma(count, size=DRAWS))
        for pair, shared, marked in rows:
            totals[pair] += np.outer([shared, marked], weights)
    totals = totals[totals[:, 1, 0] > 0]
    return interval_of((2 * totals[:, 0] / totals[:, 1]).mean(axis=0)) if len(totals) else None


def _kappa(doubles: Iterable[Double]) -> float | None:
    """Cohen's, where a word's class is the set of types that cover it."""
    table: Counter[tuple[frozenset[str], ...]] = Counter()
    for double in doubles:
        classes = (_classes(len(double.first.words), side) for side in double.sides())
        table.update(zip(*classes, strict=True))
    first: Counter[frozenset[str]] = Counter()
    second: Counter[frozenset[str]] = Counter()
    for (one, other), count in table.items():
        first[one] += count
        second[other] += count
    observed = sum(table[one, one] for one in first) / table.total()
    by_chance = sum(first[one] * second[one] for one in first) / table.total() ** 2
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def _classes(length: int, mentions: Iterable[Mention]) -> list[frozenset[str]]:
    classes = [frozenset[str]()] * length
    for mention in mentions:
        for number in range(mention.start, mention.end):
            classes[number] |= {mention.label}
    return classes
