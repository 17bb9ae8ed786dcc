"""The plain values that pass between all layers.

A `Span` counts characters in a document and a `Mention` counts words in a sentence. Both end
exclusively. People and files deal in spans; models deal in mentions.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import pairwise
from typing import Any, Protocol, Self, TypeVar

Extent = tuple[int, int]
Words = Sequence[str]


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
    """A model's reading of one sentence. `confidence` is that of its least certain decision."""

    mentions: tuple[Mention, ...]
    confidence: float
    uncertainty: float


class Status(StrEnum):
    """How far a sentence's spans can be trusted. Only `CONFIRMED` is training data."""

    UNSEEN = "unseen"
    PREDICTED = "predicted"
    DRAFT = "draft"
    SKIPPED = "skipped"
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


def first_clash(spans: Iterable[_Stretch]) -> tuple[_Stretch, _Stretch] | None:
    """Two spans that cannot both be labels. This is the rule that labels may not overlap."""
    ordered = sorted(spans, key=lambda span: (span.start, span.end))
    return next((pair for pair in pairwise(ordered) if overlap(*pair)), None)
