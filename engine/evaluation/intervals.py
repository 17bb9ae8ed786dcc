"""Precision, recall and F1 on a check set, with bootstrap confidence intervals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.evaluation.metrics import f1_score
from spanseed.engine.records import Example, Mention, overlap

# With less to go on, an interval spans most of the scale and its middle would only mislead.
MIN_SENTENCES, MIN_ENTITIES = 20, 10
DRAWS = 2000
_TAILS = (0.025, 0.975)


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Figures:
    precision: Interval | None  # None with too few suggestions
    recall: Interval
    f1: Interval


class Pairing(NamedTuple):
    """A label and the suggestion that it overlaps. Either may be absent."""

    truth: Mention | None
    guess: Mention | None

    @property
    def right(self) -> bool:
        return self.guess is not None and self.truth == replace(self.guess, score=None)

    @property
    def same_edges(self) -> bool:
        truth, guess = self
        return bool(truth and guess and (truth.start, truth.end) == (guess.start, guess.end))


def paired(example: Example, guesses: Sequence[Mention]) -> list[Pairing]:
    """Each pairing that is not right takes one edit. Types that nobody looked for are left out."""
    spare = [guess for guess in guesses if guess.label not in example.unchecked]
    exact = {replace(guess, score=None): guess for guess in spare}
    spare = [guess for bare, guess in exact.items() if bare not in example.mentions]
    pairs = []
    for truth in example.mentions:
        overlapping = [g for g in spare if overlap(g, truth)]
        guess = exact.get(truth) or next((g for g in overlapping if g.label == truth.label), None)
        guess = guess or next(iter(overlapping), None)
        pairs.append(Pairing(truth, guess))
        spare = [other for other in spare if other is not guess]
    return pairs + [Pairing(None, guess) for guess in spare]


class Comparison:
    """One model's suggestions beside a person's labels."""

    def __init__(self, examples: Sequence[Example], guesses: Sequence[Sequence[Mention]]) -> None:
        self._sentences = [paired(*both) for both in zip(examples, guesses, strict=True)]

    def __len__(self) -> int:
        return len(self._sentences)

    def entities(self, label: str | None = None) -> int:
        return int(self._tallies(label)[:, 2].sum())

    def figures(self, label: str | None = None, threshold: float = 0.0) -> Figures | None:
        """For one type, or for all. None where there is too little to go on."""
        if len(self) < MIN_SENTENCES or self.entities(label) < MIN_ENTITIES:
            return None
        right, suggested, true = _resampled(self._tallies(label, threshold))
        return Figures(
            interval_of(right / suggested) if suggested[0] >= MIN_ENTITIES else None,
            interval_of(right / true),
            interval_of(f1_score(right, suggested, true)),
        )

    def gain_over(self, other: "Comparison") -> Interval | None:
        """In F1, on the same sentences. Both get the same draws, so shared luck cancels."""
        if self.figures() is None:
            return None
        sides = (_resampled(side._tallies(None)) for side in (self, other))
        ours, theirs = (f1_score(*totals) for totals in sides)
        return interval_of(ours - theirs)

    def precision_above(self, threshold: float) -> Interval | None:
        right, suggested, _ = _resampled(self._tallies(None, threshold))
        enough = len(self) >= MIN_SENTENCES and suggested[0] >= MIN_ENTITIES
        return interval_of(right / suggested) if enough else None

    def share_above(self, threshold: float) -> float:
        """Of the suggestions."""
        kept, suggested = (self._tallies(None, bar)[:, 1].sum() for bar in (threshold, 0.0))
        return float(kept / max(1, suggested))

    def confusions(self) -> Counter[tuple[str | None, str | None, bool]]:
        """By the label's type, the suggestion's type, and whether their edges agree."""
        return Counter(
            (_label(pair.truth), _label(pair.guess), pair.same_edges)
            for pairs in self._sentences
            for pair in pairs
        )

    def mistakes(self) -> Iterator[tuple[int, Pairing]]:
        """Each with its sentence's number."""
        return ((n, p) for n, pairs in enumerate(self._sentences) for p in pairs if not p.right)

    def _tallies(self, label: str | None, threshold: float = 0.0) -> Scores:
        """[sentences, 3]: how many are right, suggested and true."""
        tallies = np.zeros((len(self), 3))
        for number, pairs in enumerate(self._sentences):
            for pair in pairs:
                truth, guess = pair
                if guess and label in (None, guess.label) and (guess.score or 0.0) >= threshold:
                    tallies[number, :2] += (pair.right, 1)
                tallies[number, 2] += bool(truth and label in (None, truth.label))
        return tallies


def _label(mention: Mention | None) -> str | None:
    return mention.label if mention else None


def _resampled(tallies: Scores) -> Scores:
    """[3, 1 + draws]: the totals as they are, then under a Bayesian bootstrap.

    It weighs whole sentences, as one sentence's mistakes go together. Jeffreys' prior adds half a
    right, a stray and a missed entity, so that a faultless sample still leaves room for doubt.
    """
    rng = np.random.default_rng(0)
    drawn = rng.exponential(size=(DRAWS, len(tallies))) @ tallies
    drawn += rng.gamma(0.5, size=(DRAWS, 3)) @ np.array([[1, 1, 1], [0, 1, 0], [0, 0, 1]])
    return np.vstack([tallies.sum(axis=0), drawn]).T


def interval_of(values: Scores) -> Interval:
    """From a value followed by its bootstrap draws."""
    value, *drawn = values.tolist()
    low, high = np.quantile(drawn, _TAILS).tolist()
    return Interval(value, min(low, value), max(high, value))
