"""The plain values that pass between all layers.

A `Span` counts characters in a document and a `Mention` counts words in a sentence. Both end
exclusively. People and files deal in spans; models deal in mentions.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import accumulate
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Extent = tuple[int, int]
Words = Sequence[str]

MAX_DEPTH = 10  # of labels on one word


@dataclass(frozen=True, slots=True)
class EntityType:
    """A kind of thing to find, and a sentence that says what it is."""

    name: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    """An entity by code-point offsets. Only a model's guess has a score."""

    start: int
    end: int
    label: str
    score: float | None = None
    concept: str | None = None  # its id in a vocabulary


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity by word numbers."""

    start: int
    end: int
    label: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence in which every entity is marked, but for the types that nobody looked for."""

    words: tuple[str, ...]
    mentions: tuple[Mention, ...] = ()
    unchecked: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Term:
    """Words that were labelled, listed or, with no label, rejected. Their context is unknown."""

    words: tuple[str, ...]
    label: str | None
    rejected_as: str | None = None  # None where they were rejected whatever the type


@dataclass(frozen=True, slots=True)
class Prediction:
    """A model's reading of one sentence. `confidence` is that of its least certain decision.

    `marginals`, where a decoder has them, are each word's probabilities for O, B-1 ... I-N.
    """

    mentions: tuple[Mention, ...]
    confidence: float
    uncertainty: float
    marginals: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)


class Status(StrEnum):
    """How far a sentence's spans can be trusted. Only `CONFIRMED` is training data."""

    UNSEEN = "unseen"
    PREDICTED = "predicted"
    DRAFT = "draft"
    SKIPPED = "skipped"
    DISPUTED = "disputed"  # people confirmed different labels, and nobody has adjudicated
    CONFIRMED = "confirmed"


@dataclass(frozen=True, slots=True)
class Sentence:
    """A run of words in a document. Its spans start and end on word edges."""

    words: tuple[Extent, ...]
    spans: tuple[Span, ...] = ()
    status: Status = Status.UNSEEN

    @property
    def start(self) -> int:
        return self.words[0][0]

    @property
    def end(self) -> int:
        return self.words[-1][1]

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return tuple(
            Mention(*word_range(self.words, span.start, span.end), span.label, span.score)
            for span in self.spans
        )

    def with_mentions(self, mentions: Iterable[Mention], status: Status) -> Self:
        spans = tuple(
            Span(self.words[m.start][0], self.words[m.end - 1][1], m.label, m.score)
            for m in mentions
        )
        return replace(self, spans=spans, status=status)


@dataclass(frozen=True, slots=True)
class Document:
    """A text exactly as it came, cut into sentences. `columns` is whatever came with it."""

    text: str
    sentences: tuple[Sentence, ...]
    source: str = ""
    columns: Mapping[str, Any] = field(default_factory=dict)
    pretokenized: bool = False  # it came as words, and `text` was made by joining them
    number: int = 0  # its place in its project, or among the documents that were read
    excerpt_start: int | None = None  # where `text` begins, if it is only a part of the document

    @property
    def confirmed(self) -> bool:
        return all(sentence.status is Status.CONFIRMED for sentence in self.sentences)

    @property
    def unseen(self) -> bool:
        return all(sentence.status is Status.UNSEEN for sentence in self.sentences)

    @property
    def spans(self) -> list[Span]:
        return [span for sentence in self.sentences for span in sentence.spans]

    def words_of(self, sentence: Sentence) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in sentence.words)

    def example_of(self, sentence: Sentence) -> Example:
        return Example(self.words_of(sentence), sentence.mentions)


def word_range(words: Sequence[Extent], start: int, end: int) -> tuple[int, int]:
    """The numbers of the words that the characters `start:end` touch."""
    return (
        bisect_right(words, start, key=lambda word: word[1]),
        bisect_left(words, end, key=lambda word: word[0]),
    )


class Stretch(Protocol):
    """Anything with a start and an exclusive end."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


_Stretch = TypeVar("_Stretch", bound=Stretch)


def overlap(one: Stretch, other: Stretch) -> bool:
    return one.start < other.end and other.start < one.end


def outer_first(span: Stretch) -> tuple[int, int]:
    """A key that sorts spans in reading order, each before those inside it."""
    return span.start, -span.end


def flatten(spans: Iterable[_Stretch]) -> tuple[list[_Stretch], list[_Stretch]]:
    """The spans that stay where none may overlap, in order, and those left out.

    A person's label goes before a suggestion, then the longer, then the earlier.
    """
    ordered = sorted(spans, key=outer_first)
    if not any(map(overlap, ordered, ordered[1:])):
        return ordered, []
    origin, kept, others = ordered[0].start, [], []
    taken = bytearray(max(span.end for span in ordered) - origin)
    for span in sorted(
        ordered, key=lambda s: (getattr(s, "score", None) is not None, s.start - s.end)
    ):
        if 1 in taken[span.start - origin : span.end - origin]:
            others.append(span)
        else:
            kept.append(span)
            taken[span.start - origin : span.end - origin] = b"\1" * (span.end - span.start)
    return sorted(kept, key=outer_first), others


def layers(spans: Iterable[_Stretch]) -> list[list[_Stretch]]:
    """The spans by depth, outermost first. There is always at least one layer."""
    kept, others = flatten(spans)
    found = [kept]
    while others:
        kept, others = flatten(others)
        found.append(kept)
    return found


def depth_of(spans: Iterable[Stretch]) -> int:
    """The most spans that any one place is in. Unless labels are nested, that may only be 1."""
    edges = sorted(edge for span in spans for edge in ((span.start, 1), (span.end, -1)))
    return max(accumulate(step for _, step in edges), default=0)
