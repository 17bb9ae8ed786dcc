"""Spans as a file states them, made into spans by code points.

Tools that run in a browser count an emoji as two. Others count a Windows line ending as one, or a
byte-order mark as part of the text.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, product
from typing import Any, NamedTuple

from spanseed.engine.errors import Question, SpanseedError
from spanseed.engine.formats.options import CHARACTER_UNITS, WORD_UNITS, OffsetUnit, ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import MAX_DEPTH, Document, Extent, Span, depth_of, flatten
from spanseed.engine.text.documents import checked_spans
from spanseed.engine.text.tokenize import split_words

LEFT_OUT = "spans_left_out"  # the column that keeps the spans that cannot be labels

Counting = Callable[[Span], Span]


class Claim(NamedTuple):
    span: Span
    quote: str | None = None  # the text that the file says is there


def resolved(
    text: str, claims: Sequence[Claim], unit: OffsetUnit | None, usual: OffsetUnit | None
) -> list[Span]:
    """By their quotes, or else in the chosen `unit`, the format's `usual` one, or what fits."""
    if unit in WORD_UNITS:
        words = [word.span() for word in re.finditer(r"\S+", text)]
        return [in_words(words, claim.span, inclusive=unit != "words") for claim in claims]
    if not any(claim.quote for claim in claims):
        return _by_unit(text, [claim.span for claim in claims], unit or usual)
    ways = countings(text, claims, unit)
    return [quoted(text, claim, ways) for claim in claims]


def in_words(words: Sequence[Extent], span: Span, *, inclusive: bool) -> Span:
    """From a span that counts these words."""
    if not 0 <= span.start < span.end + inclusive <= len(words):
        raise SpanseedError(f"the span {span.start}-{span.end} does not fit in {len(words)} words")
    return replace(span, start=words[span.start][0], end=words[span.end + inclusive - 1][1])


def cut_words(text: str, claims: Sequence[Claim]) -> bool:
    """Whether any of them, counting characters, would begin or end inside a word."""
    edges = {edge for claim in claims for edge in (claim.span.start, claim.span.end)}
    return any(start < edge < end for start, end in split_words(text) for edge in edges)


def countings(text: str, claims: Sequence[Claim], unit: OffsetUnit | None) -> list[Counting]:
    """The ways in which the file may count, first the one that fits most of its quotes."""
    if unit != "utf16" and all(_fits(text, *claim) for claim in claims):
        return [lambda span: span]
    units = sorted(CHARACTER_UNITS, key=lambda other: other != unit)
    ways = [_counting(text, *way) for way in product(units, (2, 1), (0, 1))]
    return sorted(ways, key=lambda count: -sum(_fits(text, count(s), quote) for s, quote in claims))


def quoted(text: str, claim: Claim, ways: Sequence[Counting]) -> Span:
    span, quote = claim
    for count in ways:
        if _fits(text, count(span), quote):
            return count(span)
    if not quote:
        return span  # its bounds are checked later
    found = text[span.start : span.end]
    raise SpanseedError(
        f"the span {span.start}-{span.end} should hold “{quote[:40]}”, but holds “{found[:40]}”"
    )


def without_overlaps(
    text: str, spans: Iterable[Span], columns: dict[str, Any], options: ReadOptions, notes: Notes
) -> list[Span]:
    """Unless the options ask for nested labels."""
    ordered = checked_spans(text, spans)
    if options.nested:
        if depth_of(ordered) > MAX_DEPTH:
            raise SpanseedError(f"over {MAX_DEPTH} spans cover one word")
        return ordered
    kept, others = flatten(ordered)
    notes.add(
        f"Spans under a longer one (see --nested), kept only in the column {LEFT_OUT}", len(others)
    )
    for span in others:
        leave_out(columns, text, [span])
    return kept


def flat_unless_nested(document: Document, options: ReadOptions, notes: Notes) -> Document:
    """`without_overlaps`, for a document that is already cut into words."""
    if all(depth_of(sentence.spans) < 2 for sentence in document.sentences if sentence.spans[1:]):
        return document
    columns = dict(document.columns)
    sentences = tuple(
        replace(
            one, spans=tuple(without_overlaps(document.text, one.spans, columns, options, notes))
        )
        for one in document.sentences
    )
    return replace(document, sentences=sentences, columns=columns)


def leave_out(columns: dict[str, Any], text: str, parts: Sequence[Span]) -> None:
    if not isinstance(columns.get(LEFT_OUT), list):
        columns[LEFT_OUT] = []
    columns[LEFT_OUT].append(
        {
            "label": parts[0].label,
            "text": " ".join(text[part.start : part.end] for part in parts),
            "offsets": [[part.start, part.end] for part in parts],
        }
    )


def left_out_of(document: Document) -> Iterator[tuple[str, str]]:
    """The text and the label of each."""
    entries = document.columns.get(LEFT_OUT)
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"text": str(text), "label": str(label)}:
                yield text, label


def _fits(text: str, span: Span, quote: str | None) -> bool:
    def bare(piece: str) -> str:
        """Label Studio quotes a line break as \\n. brat blanks that, and PubTator a quote mark."""
        return "".join(piece.replace("\\n", "").replace('"', "").split()).casefold()

    inside = 0 <= span.start < span.end <= len(text)
    return inside and (not quote or bare(text[span.start : span.end]) == bare(quote))


def _by_unit(text: str, spans: list[Span], unit: OffsetUnit | None) -> list[Span]:
    if unit == "codepoints" or not spans or max(text, default="") <= "\uffff":
        return spans
    shifted = list(map(_counting(text, "utf16"), spans))
    if unit == "utf16" or shifted == spans:
        return shifted
    possible = [way for way in (spans, shifted) if all(_fits(text, span, None) for span in way)]
    if len(possible) < 2:
        return next(iter(possible), spans)
    starts, ends = map(set, zip(*split_words(text), strict=True))
    on_edges = [way for way in possible if all(s.start in starts and s.end in ends for s in way)]
    if len(on_edges) != 1:
        raise SpanseedError(
            "the offsets may count an emoji as one character or as two; "
            "say which (--offsets codepoints or utf16)",
            Question("offsets", CHARACTER_UNITS),
        )
    return on_edges[0]


def _counting(text: str, unit: OffsetUnit, line_ending: int = 2, mark: int = 0) -> Counting:
    wide = 2 if unit == "utf16" else 1
    marked = text if line_ending == 2 else text.replace("\r\n", "\r\ud800")
    widths = (0 if c == "\ud800" else wide if c > "\uffff" else 1 for c in marked)
    counts = array("q", accumulate(widths, initial=mark))

    def position(count: int) -> int:
        found = bisect_left(counts, count)
        return found if found < len(counts) and counts[found] == count else -1

    return lambda span: replace(span, start=position(span.start), end=position(span.end))
