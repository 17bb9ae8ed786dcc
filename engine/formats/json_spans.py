"""Spans as JSON holds them: ours and Prodigy's objects, and doccano's two shapes."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import offsets
from spanseed.engine.formats.json_rows import pop
from spanseed.engine.formats.offsets import Claim
from spanseed.engine.formats.options import OffsetUnit, ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Extent, Span, Status

# A column with one of these names would be taken for something else when the file is read back.
TELLING_KEYS = ("text", "spans", "answer", "unreviewed", "pretokenized")

_OTHER_KEYS = ("entities", "label", "labels", "ents", "annotations")
_EDGE_KEYS = frozenset({"start", "end", "start_offset", "end_offset"})
_WHOLE = re.compile(r"-?\d{1,15}(\.0)? -?\d{1,15}(\.0)?")
_NOT_ACCEPTED = ("reject", "ignore")


def dump(span: Span) -> dict[str, Any]:
    fields = {"start": span.start, "end": span.end, "label": span.label}
    return fields if span.score is None else fields | {"score": round(span.score, 4)}


def unreviewed(document: Document) -> dict[str, Any]:
    """The key that lists the stretches which no person confirmed, if there are any."""
    runs = groupby(document.sentences, key=lambda sentence: sentence.status is Status.CONFIRMED)
    unconfirmed = [list(run) for confirmed, run in runs if not confirmed]
    return {"unreviewed": [[r[0].start, r[-1].end] for r in unconfirmed]} if unconfirmed else {}


def take(row: dict[str, Any], text: str, options: ReadOptions, notes: Notes) -> list[Span] | None:
    """Remove the row's spans and return them, or None if nobody has labelled it."""
    items, answer = pop(row, "spans"), _answer(row)
    usual: OffsetUnit | None = "codepoints"
    if items is None and (key := _other_key(row)):
        items, usual = row.pop(key), None
    if answer in _NOT_ACCEPTED:
        row["earlier_answer"] = pop(row, "answer")  # or it would cancel the labels given later
        notes.add("Rejected or ignored rows, read without their spans", options.labels)
        return None
    if answer == "accept":  # of all the row's labels as they are now, and of no later ones
        del row["answer"]
        row.pop("unreviewed", None)
    if (items is None and answer != "accept") or not options.labels:
        return None
    if not isinstance(items, list | None):
        raise SpanseedError('"spans" must be a list')
    accepted = [item for item in items or () if _answer(item) not in _NOT_ACCEPTED]
    notes.add("Rejected spans, skipped", len(items or ()) - len(accepted))
    spans = offsets.resolved(text, list(map(claim, accepted)), options.offsets, usual)
    return [replace(span, score=None) for span in spans] if answer == "accept" else spans


def claim(item: Any) -> Claim:
    score = quote = None
    if isinstance(item, dict):
        fields = dict(item)
        score, quote = fields.get("score"), fields.get("text")
        item = [
            pop(fields, "start", "start_offset"),
            pop(fields, "end", "end_offset"),
            pop(fields, "label", "type", "labels"),
        ]
    match item:
        # pandas writes 5 as 5.0, and some tools as "5".
        case [start, end, str(label) | [str(label)]] if label.strip() and _WHOLE.fullmatch(
            f"{start} {end}"
        ):
            known = isinstance(score, int | float) and 0 <= score <= 1
            span = Span(int(float(start)), int(float(end)), label.strip(), score if known else None)
            return Claim(span, quote if isinstance(quote, str) else None)
    raise SpanseedError('a span needs whole numbers for "start" and "end" and a name for "label"')


def stretches(items: Any) -> list[Extent]:
    try:
        return sorted((int(start), int(end)) for start, end in items or ())
    except (TypeError, ValueError, OverflowError):
        raise SpanseedError('"unreviewed" must be a list of [start, end] pairs') from None


def _answer(fields: Any) -> str:
    return str(fields.get("answer", "")).lower() if isinstance(fields, dict) else ""


def _other_key(row: dict[str, Any]) -> str | None:
    """Where doccano or spaCy keeps the spans."""
    keys = [
        key
        for key, value in row.items()
        if key.strip().casefold() in _OTHER_KEYS
        and isinstance(value, list)
        and all(map(_has_offsets, value))
    ]
    return max(keys, key=lambda key: len(row[key]), default=None)


def _has_offsets(item: Any) -> bool:
    if isinstance(item, dict):
        return not _EDGE_KEYS.isdisjoint(map(str.casefold, item))
    return isinstance(item, list) and any(str(part)[:1].isdigit() for part in item)
