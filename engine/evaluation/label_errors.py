"""Likely errors in a person's own labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spanseed.engine.evaluation.intervals import Pairing, paired
from spanseed.engine.records import Example, Prediction
from spanseed.engine.text.phrase_matcher import PhraseMatcher, covered, phrase_key

_FIRM = 0.8


class Use(NamedTuple):
    """One occurrence of a term. Without a label, it was left unmarked."""

    sentence: int
    start: int
    end: int
    label: str | None


def labelled_two_ways(examples: Sequence[Example]) -> list[list[Use]]:
    """The uses of each term that was not always labelled alike, the most lopsided term first."""
    uses: dict[str, list[Use]] = defaultdict(list)
    for number, example in enumerate(examples):
        for m in example.mentions:
            uses[phrase_key(example.words[m.start : m.end])].append(
                Use(number, m.start, m.end, m.label)
            )
    terms = PhraseMatcher(uses)
    for number, example in enumerate(examples):
        for start, end, key in terms.find(example.words, covered(example.mentions)):
            if uses[key][0].label not in example.unchecked:
                uses[key].append(Use(number, start, end, None))

    def most_alike(term: list[Use]) -> int:
        labels = [use.label for use in term]
        return max(map(labels.count, set(labels)))

    mixed = [term for term in uses.values() if most_alike(term) < len(term)]
    return sorted(mixed, key=lambda term: -most_alike(term) / len(term))


def disputed(example: Example, unseen: Prediction) -> Iterator[tuple[float, Pairing]]:
    """Where a model that was not taught this sentence firmly disagrees, and how firmly."""
    for pair in paired(example, unseen.mentions):
        firmness = (pair.guess.score or 0.0) if pair.guess else unseen.confidence
        if not pair.right and firmness >= _FIRM:
            yield firmness, pair
