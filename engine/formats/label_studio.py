"""Label Studio's JSON: a list of tasks, each with its `data` and its `annotations`."""

from collections.abc import Iterable
from typing import Any, TextIO

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import json_rows, json_spans, offsets
from spanseed.engine.formats.columns import beside
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Span, Status

_OWN_KEYS = ("text", "unreviewed", "pretokenized")


def is_task(row: dict[str, Any]) -> bool:
    return isinstance(row.get("data"), dict) and "text" not in row


def spans(task: dict[str, Any], text: str, options: ReadOptions, notes: Notes) -> list[Span] | None:
    """Those of the annotation that is marked as true, or else of the last. None without any."""
    given = _objects(task, "annotations") or _objects(task, "completions")
    done = [one for one in given if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        notes.add("Skipped tasks, read without their spans", bool(given))
        guessed = bool(task.get("predictions"))
        notes.add("Tasks with only a model's predictions, read without them", guessed)
        return None
    notes.add("Further annotations of a task, passed over for its last", len(done) - 1)
    chosen = max(reversed(done), key=lambda annotation: bool(annotation.get("ground_truth")))
    if "unreviewed" in chosen:
        task["data"]["unreviewed"] = chosen["unreviewed"]
    claims = []
    for result in _objects(chosen, "result"):
        value = result.get("value")
        names = value.get("labels") if isinstance(value, dict) else None
        if not (isinstance(value, dict) and names and isinstance(names, list | str)):
            notes.add("Relations, choices and regions without a type, skipped")
            continue
        for name in [names] if isinstance(names, str) else names:
            claims.append(json_spans.claim(value | {"labels": name, "score": None}))
    if chosen.get("result") and not claims:  # nobody may have been asked for entities
        return None
    return offsets.resolved(text, claims, options.offsets, usual=None)


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """A person's labels are the annotation. A prediction has those and the model's."""
    stream.write("[\n")
    for number, document in enumerate(documents):
        task: dict[str, Any] = {"data": {"text": document.text} | beside(document, _OWN_KEYS)}
        own = [span for span in document.spans if span.score is None]
        if own or any(sentence.status is Status.CONFIRMED for sentence in document.sentences):
            task["annotations"] = [
                {"result": _results(document, own)} | json_spans.unreviewed(document)
            ]
            notes.add("Annotations of texts that are only partly confirmed", not document.confirmed)
        if len(own) < len(document.spans):
            results = _results(document, document.spans)
            task["predictions"] = [{"model_version": "spanseed", "result": results}]
        stream.write(("," if number else "") + json_rows.line_of(task))
    stream.write("]\n")


def _results(document: Document, chosen: Iterable[Span]) -> list[dict[str, Any]]:
    return [
        {
            "id": f"{span.start}-{span.end}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": span.start,
                "end": span.end,
                "text": document.text[span.start : span.end],
                "labels": [span.label],
            },
            **({} if span.score is None else {"score": round(span.score, 4)}),
        }
        for span in chosen
    ]


def _objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    found = holder.get(key) or []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise SpanseedError(f'"{key}" must be a list of objects')
    return found
