"""Spans as JSON holds them: ours and Prodigy's objects, and doccano's two shapes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import json_keys, offsets
from spanseed.engine.formats.json_rows import pop
from spanseed.engine.formats.offsets import Claim
from spanseed.engine.formats.options import OffsetUnit, ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Extent, Span, Status

# A column with one of these names would be taken for something else when the file is read back.
TELLING_KEYS = ("text", "spans", "answer", "unreviewed", "pretokenized", "offset_unit")

UNIT_KEY = "offset_unit"  # in our exports for tools that count UTF-16

_MANUAL_VIEWS = ("ner_manual", "spans_manual", "blocks", "relations", "review")
_WHOLE = re.compile(r"-?\d{1,15}(\.0)? -?\d{1,15}(\.0)?")
_NOT_ACCEPTED = ("reject", "ignore")


def dump(span: Span) -> dict[str, Any]:
    fields: dict[str, Any] = {"start": span.start, "end": span.end, "label": span.label}
    if span.score is not None:
        fields["score"] = round(span.score, 4)
    if span.concept is not None:
        fields["concept"] = span.concept
    return fields


def unreviewed(document: Document) -> dict[str, Any]:
    """The key that lists the stretches which no person confirmed, if there are any."""
    runs = groupby(document.sentences, key=lambda sentence: sentence.status is Status.CONFIRMED)
    unconfirmed = [list(run) for confirmed, run in runs if not confirmed]
    return {"unreviewed": [[r[0].start, r[-1].end] for r in unconfirmed]} if unconfirmed else {}


def take(row: dict[str, Any], text: str, options: ReadOptions, notes: Notes) -> list[Span] | None:
    """Remove the row's spans and return them, or None if nobody has labelled it."""
    items, answer = pop(row, options.tags or "spans"), _answer(row)
    usual: OffsetUnit | None = "codepoints"
    if items is None and (keys := json_keys.with_spans(row, options)):
        items, usual = [item for key in keys for item in row.pop(key)], None
        others = sum(map(json_keys.are_spans, row.values()))
        notes.add("Further lists of spans, kept as columns (see --tags)", others * options.labels)
    if row.pop(UNIT_KEY, None) == "utf16":
        usual = "utf16"
    if answer in _NOT_ACCEPTED or (answer == "accept" and _asks_otherwise(row, items)):
        row["earlier_answer"] = pop(row, "answer")  # or it would cancel the labels given later
        what = "Rejected or ignored rows" if answer != "accept" else "Rows that judge no entities"
        notes.add(f"{what}, read without their spans", options.labels)
        return None
    if answer == "accept":  # of all the row's labels as they are now, and of no later ones
        del row["answer"]
        row.pop("unreviewed", None)
    if (items is None and answer != "accept") or not options.labels:
        return None
    if not isinstance(items, list | None):
        raise SpanseedError('"spans" must be a list')
    if answer == "accept" and _is_yes_or_no(row, items or ()):
        row["unreviewed"] = [[0, len(text)]]
        notes.add("Yes-or-no answers, which confirm a span and not the rest of its text")
    accepted = [item for item in items or () if _answer(item) not in _NOT_ACCEPTED]
    notes.add("Rejected spans, skipped", len(items or ()) - len(accepted))
    typed = [item for item in accepted if not (isinstance(item, dict) and item.get("label") == [])]
    notes.add("Spans with no type, skipped", len(accepted) - len(typed))
    spans = offsets.resolved(text, claims(typed), options.offsets, usual)
    return [replace(span, score=None) for span in spans] if answer == "accept" else spans


def claims(items: Iterable[Any]) -> list[Claim]:
    return [claim(part) for item in items for part in _singly(item)]


def _singly(item: Any) -> list[Any]:
    """A span for each of its labels, and of DataTurks' points, whose ends are inclusive."""
    if not isinstance(item, dict):
        return [item]
    key = next((key for key in ("labels", "label") if isinstance(item.get(key), list)), None)
    labelled = [item | {key: name} for name in item[key]] if key and item[key] else [item]
    if not isinstance(points := item.get("points"), list):
        return labelled
    ends = (
        point for point in points if isinstance(point, dict) and isinstance(point.get("end"), int)
    )
    return [
        one | point | {"end": point["end"] + 1} for point in ends for one in labelled
    ] or labelled


def _view(row: dict[str, Any]) -> str | None:
    """How Prodigy showed the row. A review shows it as it was first shown."""
    view = row.get("_view_id")
    view = row.get("view_id", view) if view == "review" else view
    return view if isinstance(view, str) else None


def _asks_otherwise(row: dict[str, Any], items: Any) -> bool:
    """Whether Prodigy's question was not about spans at all, as in classifying."""
    view = _view(row)
    # Marking spans by hand needs tokens. With no tokens and no view, [] says as little as no list.
    if items or (items is not None and (view or "tokens" in row)):
        return view in ("classification", "choice")  # there, spans show where a pattern matched
    if view not in (None, "blocks"):
        return view not in _MANUAL_VIEWS
    return isinstance(row.get("label"), str) or "accept" in row or "options" in row


def _is_yes_or_no(row: dict[str, Any], items: Iterable[Any]) -> bool:
    if view := _view(row):
        return view not in _MANUAL_VIEWS
    return any(isinstance(item, dict) and item.keys() & {"rank", "priority"} for item in items)


def claim(item: Any) -> Claim:
    score = quote = concept = None
    if isinstance(item, dict):
        fields = dict(item)
        score, quote, concept = map(fields.get, ("score", "text", "concept"))
        item = [
            pop(fields, *json_keys.START_KEYS),
            pop(fields, *json_keys.END_KEYS),
            pop(fields, *json_keys.LABEL_KEYS),
        ]
    match item:
        # pandas writes 5 as 5.0, and some tools as "5".
        case [start, end, str(label) | [str(label)]] if label.strip() and _WHOLE.fullmatch(
            f"{start} {end}"
        ):
            known = isinstance(score, int | float) and 0 <= score <= 1
            span = Span(int(float(start)), int(float(end)), label.strip(), score if known else None)
            if isinstance(concept, str | int) and str(concept).strip():
                span = replace(span, concept=str(concept).strip())
            return Claim(span, quote if isinstance(quote, str) else None)
    raise SpanseedError('a span needs whole numbers for "start" and "end" and a name for "label"')


def stretches(items: Any) -> list[Extent]:
    try:
        return sorted((int(start), int(end)) for start, end in items or ())
    except (TypeError, ValueError, OverflowError):
        raise SpanseedError('"unreviewed" must be a list of [start, end] pairs') from None


def _answer(fields: Any) -> str:
    return str(fields.get("answer", "")).lower() if isinstance(fields, dict) else ""
