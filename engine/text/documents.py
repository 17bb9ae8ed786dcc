"""Building documents from raw text or from ready-cut words."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import (
    Document,
    Example,
    Extent,
    Sentence,
    Span,
    Status,
    flatten,
    outer_first,
    word_range,
)
from spanseed.engine.text.sentences import ENGLISH, sentence_starts
from spanseed.engine.text.tokenize import MAX_SENTENCE_WORDS, split_words


def from_text(
    text: str,
    spans: Iterable[Span] = (),
    status: Status = Status.UNSEEN,
    language: str | None = None,
) -> Document:
    """Cut `text` into sentences. A span is never moved or cut: words and sentences give way."""
    ordered = checked_spans(text, spans)
    words = cut_at_spans(split_words(text), ordered) if ordered else split_words(text)
    inside_span = {
        number
        for first, end in (word_range(words, span.start, span.end) for span in ordered)
        for number in range(first + 1, end)
    }
    starts = [n for n in sentence_starts(text, words, language or ENGLISH) if n not in inside_span]
    runs = []
    for start, end in pairwise([*starts, len(words)]):
        while start < end:
            cuts = range(start + MAX_SENTENCE_WORDS, end)
            cut = next((number for number in cuts if number not in inside_span), end)
            runs.append(tuple(words[start:cut]))
            start = cut
    return Document(text, tuple(Sentence(run, spans_in(run, ordered), status) for run in runs))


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
    return sorted(dict.fromkeys(_trimmed(text, span) for span in spans), key=outer_first)


def flattened(document: Document, notes: Notes) -> Document:
    """For whatever cannot hold spans that overlap."""
    parts = [flatten(sentence.spans) for sentence in document.sentences]
    if not (left_out := sum(len(others) for _, others in parts)):
        return document
    notes.add("Nested labels left out, as this format cannot hold them", left_out)
    pairs = zip(document.sentences, parts, strict=True)
    return replace(document, sentences=tuple(replace(s, spans=tuple(p[0])) for s, p in pairs))


def spans_in(words: Sequence[Extent], ordered: Sequence[Span]) -> tuple[Span, ...]:
    first = bisect_left(ordered, words[0][0], key=lambda span: span.start)
    end = bisect_left(ordered, words[-1][1], key=lambda span: span.start)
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


def _trimmed(text: str, span: Span) -> Span:
    if not 0 <= span.start < span.end <= len(text):
        raise SpanseedError(
            f"the span {span.start}-{span.end} does not fit in a text of {len(text)} characters"
        )
    covered = text[span.start : span.end]
    if covered.isspace():
        raise SpanseedError(f"the span {span.start}-{span.end} holds only white space")
    start = span.end - len(covered.lstrip())
    end = start + len(covered.strip())
    return span if end - start == len(covered) else replace(span, start=start, end=end)


def text_digest(text: str) -> bytes:
    """The same for two copies of a text, however each is spaced and wrapped. It is stored."""
    return hashlib.blake2b("".join(text.split()).encode(errors="replace"), digest_size=16).digest()
