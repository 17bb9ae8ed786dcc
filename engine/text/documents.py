"""Building documents from raw text or from ready-cut words."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import (
    Document,
    Example,
    Extent,
    Sentence,
    Span,
    Status,
    first_clash,
    word_range,
)
from spanseed.engine.text.tokenize import MAX_SENTENCE_WORDS, sentence_starts, split_words


def from_text(text: str, spans: Iterable[Span] = (), status: Status = Status.UNSEEN) -> Document:
    """Cut `text` into sentences. A span is never moved or cut: words and sentences give way."""
    ordered = checked_spans(text, spans)
    words = cut_at_spans(split_words(text), ordered)
    inside_span = {
        number
        for first, end in (word_range(words, span.start, span.end) for span in ordered)
        for number in range(first + 1, end)
    }
    starts = set(sentence_starts(text, words))
    runs: list[list[Extent]] = []
    for number, word in enumerate(words):
        if not runs or (
            (number in starts or len(runs[-1]) >= MAX_SENTENCE_WORDS) and number not in inside_span
        ):
            runs.append([])
        runs[-1].append(word)
    return Document(text, tuple(Sentence(tuple(r), spans_in(r, ordered), status) for r in runs))


def from_words(examples: Iterable[Example], status: Status) -> Document:
    """A document with exactly these words: spaces between them, and a line for each sentence."""
    lines, sentences, position = [], [], 0
    for example in examples:
        extents = []
        for word in example.words:
            extents.append((position, position + len(word)))
            position += len(word) + 1
        lines.append(" ".join(example.words))
        sentences.append(Sentence(tuple(extents)).with_mentions(example.mentions, status))
    return Document("\n".join(lines), tuple(sentences), pretokenized=True)


def checked_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans in order, without repeats or white space at their edges."""
    ordered = sorted(_distinct(text, spans), key=lambda span: (span.start, span.end))
    if clash := first_clash(ordered):
        left, right = (f"{span.start}-{span.end} ({span.label})" for span in clash)
        raise SpanseedError(f"the spans {left} and {right} overlap; a word can have only one label")
    return ordered


def apart(text: str, spans: Iterable[Span]) -> tuple[list[Span], list[Span]]:
    """The spans that can stand together, and the others. Where they overlap, the longest stays."""
    kept, others, taken = [], [], bytearray(len(text))
    for span in sorted(_distinct(text, spans), key=lambda span: span.start - span.end):
        if taken[span.start] or taken[span.end - 1]:  # no shorter one lies between its ends
            others.append(span)
        else:
            kept.append(span)
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
    return kept, others


def spans_in(words: Sequence[Extent], ordered: Sequence[Span]) -> tuple[Span, ...]:
    first = bisect_left(ordered, words[0][0], key=lambda span: span.start)
    end = bisect_right(ordered, words[-1][1], key=lambda span: span.end)
    return tuple(ordered[first:end])


def cut_at_spans(words: Iterable[Extent], spans: Sequence[Span]) -> list[Extent]:
    """Split every word that has a span's edge inside it."""
    edges = sorted({edge for span in spans for edge in (span.start, span.end)}, reverse=True)
    pieces = []
    for start, end in words:
        while edges and edges[-1] < end:
            if (edge := edges.pop()) > start:
                pieces.append((start, edge))
                start = edge
        pieces.append((start, end))
    return pieces


def _distinct(text: str, spans: Iterable[Span]) -> list[Span]:
    return list(dict.fromkeys(_trimmed(text, span) for span in spans))


def _trimmed(text: str, span: Span) -> Span:
    if not 0 <= span.start < span.end <= len(text):
        raise SpanseedError(
            f"the span {span.start}-{span.end} does not fit in a text of {len(text)} characters"
        )
    covered = text[span.start : span.end]
    if covered.isspace():
        raise SpanseedError(f"the span {span.start}-{span.end} holds only white space")
    start = span.end - len(covered.lstrip())
    return Span(start, start + len(covered.strip()), span.label, span.score)


def text_digest(text: str) -> bytes:
    """The same for two copies of a text, however each is spaced and wrapped. It is stored."""
    return hashlib.blake2b("".join(text.split()).encode(errors="replace"), digest_size=16).digest()
