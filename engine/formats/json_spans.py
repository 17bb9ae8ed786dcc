"""Spans as JSON holds them: ours and Prodigy's objects, and doccano's two shapes."""

import re
from dataclasses import replace
from itertools import accumulate
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import OffsetUnit, ReadOptions
from spanseed.engine.records import Extent, Span
from spanseed.engine.words import split_words

_WHOLE = re.compile(r"-?\d{1,15}(\.0)? -?\d{1,15}(\.0)?")


def dump(span: Span) -> dict[str, Any]:
    fields = {"start": span.start, "end": span.end, "label": span.label}
    return fields if span.score is None else fields | {"score": round(span.score, 4)}


def pop(row: dict[str, Any], *names: str) -> Any:
    """Remove and return the value under the first of `names`, in any letter case."""
    keys = {key.strip().casefold(): key for key in reversed(row)}
    found = (keys[name.casefold()] for name in names if name.casefold() in keys)
    return next((row.pop(key) for key in found), None)


def take(row: dict[str, Any], text: str, options: ReadOptions) -> list[Span] | None:
    """Remove the row's spans and return them, or None if nobody has labelled it."""
    items = pop(row, "spans")
    unit: OffsetUnit | None = options.offsets or "codepoints"
    if items is None and (key := _doccano_key(row)):
        items, unit = row.pop(key), options.offsets
    if row.get("answer") in ("reject", "ignore"):
        row["earlier_answer"] = row.pop("answer")  # or it would cancel the labels given later
        return None
    if items is None or not options.labels:
        return None
    if not isinstance(items, list):
        raise SpanseedError('"spans" must be a list')
    spans = [_span(item) for item in items]
    return spans if unit == "codepoints" else _resolve_unit(text, spans, unit)


def stretches(items: Any) -> list[Extent]:
    try:
        return sorted((int(start), int(end)) for start, end in items)
    except (TypeError, ValueError, OverflowError):
        raise SpanseedError('"unreviewed" must be a list of [start, end] pairs') from None


def _doccano_key(row: dict[str, Any]) -> str | None:
    for key in ("entities", "label", "labels"):
        if isinstance(row.get(key), list) and all(isinstance(i, list | dict) for i in row[key]):
            return key
    return None


def _span(item: Any) -> Span:
    score = None
    if isinstance(item, dict):
        fields = dict(item)
        score = pop(fields, "score")
        item = [
            pop(fields, "start", "start_offset"),
            pop(fields, "end", "end_offset"),
            pop(fields, "label", "type"),
        ]
    match item:
        # pandas writes 5 as 5.0, and some tools as "5".
        case [start, end, str(label)] if label.strip() and _WHOLE.fullmatch(f"{start} {end}"):
            known = isinstance(score, int | float) and 0 <= score <= 1
            return Span(int(float(start)), int(float(end)), label.strip(), score if known else None)
    raise SpanseedError('a span needs whole numbers for "start" and "end" and a name for "label"')


def _resolve_unit(text: str, spans: list[Span], unit: OffsetUnit | None) -> list[Span]:
    """doccano's editor counts an emoji as two and its importers as one. Word edges tell which."""
    if max(text, default="") <= "\uffff":
        return spans
    units = accumulate((2 if character > "\uffff" else 1 for character in text), initial=0)
    position = {count: number for number, count in enumerate(units)}
    shifted = [
        replace(span, start=position.get(span.start, -1), end=position.get(span.end, -1))
        for span in spans
    ]
    if unit == "utf16" or shifted == spans:
        return shifted
    starts, ends = map(set, zip(*split_words(text), strict=True))
    fitting = [
        reading
        for reading in (spans, shifted)
        if all(span.start in starts and span.end in ends for span in reading)
    ]
    if len(fitting) != 1:
        raise SpanseedError(
            "the offsets may count an emoji as one character or as two; "
            "say which (convert or import with --offsets codepoints or utf16)"
        )
    return fitting[0]
