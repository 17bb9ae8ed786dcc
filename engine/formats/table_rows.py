"""A table's row as a document. A cell may hold labels, as spans in JSON or as tags."""

import ast
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import huggingface, json_keys, json_rows, jsonl
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.tag_schemes import is_tag

_LABEL_NAMES = ("label", "labels", "tags", "ner", "ner_tags", "spans", "entities", "annotations")
_LONGEST_LIST = 1_000_000  # characters


class NamedRow(NamedTuple):
    line: int
    cells: dict[str, str]
    column: str  # with the text


def documents(
    source: str, rows: Iterable[NamedRow], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    for line, cells, column in rows:
        notes.at = (source, line)
        try:
            yield _document(dict(cells), column, options, notes)
        except SpanseedError as error:
            raise InputError(source, line, str(error), error.question) from None


def _document(row: dict[str, Any], column: str, options: ReadOptions, notes: Notes) -> Document:
    text = row.pop(column)
    words = _list_in(text) if column.casefold() in huggingface.WORD_KEYS else None
    found = {name: _labels_in(name, cell, options) for name, cell in row.items()}
    labels = {name: own for name, own in found.items() if own is not None}
    if labels or words:
        is_tagged = any(own and not isinstance(own[0], dict | list) for own in labels.values())
        fields = {"tokens": words or text.split()} if words or is_tagged else {"text": text}
        return jsonl.document_of(row | labels | fields, replace(options, column=None), notes)
    if options.labels:
        _refuse_span_columns(row, notes)
    for name in options.more_columns:
        if (more := json_rows.pop(row, name)) is None:
            raise SpanseedError(f"no other column is called “{name}”; there are {', '.join(row)}")
        text = "\n\n".join(filter(None, [text, more]))
    return replace(from_text(text, language=options.language), columns=row)


def _labels_in(name: str, cell: str, options: ReadOptions) -> list[Any] | None:
    key = name.strip().casefold()
    if not options.labels or (options.tags and key != options.tags.casefold()):
        return None
    is_named, listed = bool(options.tags) or key in _LABEL_NAMES, _list_in(cell)
    if json_keys.are_spans(listed) or (is_named and listed == []):
        return listed
    tags = [str(tag) for tag in listed or cell.replace(",", " ").split()]
    is_scheme = all(map(is_tag, tags)) and any(tag == "O" or tag[:2] == "B-" for tag in tags)
    is_bare = is_named and ("O" in tags or (bool(listed) and key in ("ner", "ner_tags")))
    if options.tags or (len(tags) > 1 and is_bare) or (is_scheme and (is_named or len(tags) > 2)):
        return tags or None
    json_keys.refuse_unread_labels({name: listed})
    return None


def _list_in(cell: str) -> list[Any] | None:
    """As JSON, or as pandas writes a list."""
    if cell.lstrip()[:1] == "[" and len(cell) < _LONGEST_LIST:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(json.loads(cell))
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(json.loads(json.dumps(ast.literal_eval(cell.strip()))))
    return None


def _refuse_span_columns(row: dict[str, str], notes: Notes) -> None:
    cells = {name.strip().casefold(): cell.strip() for name, cell in row.items()}
    has_edges = all(cells.get(edge, "").isdigit() for edge in ("start", "end"))
    if has_edges and cells.keys() >= {"type", "confidence", "confirmed"}:
        notes.add("Rows of one of our own tables of entities, read as texts with no labels")
    elif has_edges and not cells.keys().isdisjoint(json_keys.LABEL_KEYS):
        raise SpanseedError(
            "it has a row for each entity, with a start and an end, which is not read as labels. "
            "Use JSONL, or leave them out with --tags none"
        )
