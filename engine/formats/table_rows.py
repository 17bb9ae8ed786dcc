"""A table's row as a document. A cell may hold labels, as spans in JSON or as tags."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from spanseed.engine.errors import InputError, Question, SpanseedError
from spanseed.engine.formats import huggingface, json_keys, json_rows, jsonl, token_spans
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.tag_schemes import is_tag

_LABEL_NAMES = ("label", "labels", "tags", "ner", "ner_tags", "spans", "entities", "annotations")
_LONGEST_LIST = 1_000_000  # characters
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d++""")
_ARRAY = re.compile(rf"\[(?:\s*(?:{_ITEM.pattern}))++\s*\]")


class NamedRow(NamedTuple):
    line: int
    cells: dict[str, str]
    column: str  # with the text


def documents(
    source: str, rows: Iterable[NamedRow], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    rest = iter(rows)
    sample = list(islice(rest, jsonl.SAMPLE_ROWS))
    tagged = _tags_by_column(sample, options)
    options = replace(options, seen_tags=frozenset(chain.from_iterable(tagged.values())))
    for line, cells, column in chain(sample, rest):
        notes.at = (source, line)
        try:
            yield _document(dict(cells), column, tagged.keys(), options, notes)
        except SpanseedError as error:
            raise InputError(source, line, str(error), error.question) from None


def _tags_by_column(sample: Iterable[NamedRow], options: ReadOptions) -> dict[str, set[str]]:
    """A column that holds tags in one row does so in all, though "DRUG DOSE" would not show it."""
    found: dict[str, set[str]] = defaultdict(set)
    for _, cells, column in sample:
        for name in cells.keys() - {column}:
            with suppress(SpanseedError):  # it is reported with its line, in its turn
                tags = _labels_in(name, cells[name], len(cells[column].split()), (), options) or []
                if "O" in tags or any(isinstance(tag, str) and tag[:2] == "B-" for tag in tags):
                    found[name].update(map(str, tags))
    return found


def _document(
    row: dict[str, Any], column: str, tagged: Container[str], options: ReadOptions, notes: Notes
) -> Document:
    if options.tags and options.labels:
        options = replace(options, tags=_column_called(options.tags, list(row)))
    text = row.pop(column)
    words = _parsed(text) if column.casefold() in huggingface.WORD_KEYS else None
    words = words if isinstance(words, list) else None
    count = len(words or text.split())
    found = {name: _labels_in(name, cell, count, tagged, options) for name, cell in row.items()}
    labels = {name: own for name, own in found.items() if own is not None}
    if labels or words:
        is_tagged = any(own and not isinstance(own[0], dict | list) for own in labels.values())
        fields = {"tokens": words or text.split()} if words or is_tagged else {"text": text}
        row, options = row | labels | fields, replace(options, column=None)
        return jsonl.document_of(row, token_spans.with_unit([row], options), notes)
    if column.casefold() == "tokens" and text.isdigit() and not options.column:
        cause = f"which column holds the text? Choose with --column: {', '.join(row)}"
        raise SpanseedError(cause, Question("column", list(row)))
    if options.labels:
        _refuse_span_columns(row, text, notes)
    for name in options.more_columns:
        if (more := json_rows.pop(row, name)) is None:
            raise SpanseedError(f"no other column is called “{name}”; there are {', '.join(row)}")
        text = "\n\n".join(filter(None, [text, more]))
    return replace(from_text(text, language=options.language), columns=row)


def _column_called(wanted: str, names: list[str]) -> str:
    for number, name in enumerate(names, start=1):
        if wanted.casefold() in (name.strip().casefold(), str(number)):
            return name
    raise SpanseedError(f"no column is called “{wanted}”. Choose with --tags: {', '.join(names)}")


def _labels_in(
    name: str, cell: str, words: int, tagged: Container[str], options: ReadOptions
) -> list[Any] | None:
    key = name.strip().casefold()
    if not options.labels or (options.tags and name != options.tags):
        return None
    is_named, parsed = bool(options.tags) or key in _LABEL_NAMES, _parsed(cell)
    if isinstance(parsed, dict) and len(parsed) == 1:  # as in spaCy's training pairs
        parsed = parsed.get("entities", parsed)
    listed = parsed if isinstance(parsed, list) else None
    if json_keys.are_spans(listed) or (is_named and listed == []):
        return listed
    tags = [str(tag) for tag in listed or cell.replace(",", " ").split()]
    is_scheme = all(map(is_tag, tags)) and any(tag == "O" or tag[:2] == "B-" for tag in tags)
    is_bare = is_named and ("O" in tags or (bool(listed) and key in ("ner", "ner_tags")))
    is_numbered = is_named and len(tags) == words and all(map(str.isdigit, tags))
    if (
        options.tags
        or name in tagged
        or ((is_bare or is_numbered) and (len(tags) > 1 or listed))
        or (is_scheme and (is_named or len(tags) > 2))
    ):
        return tags or None
    json_keys.refuse_unread_labels({name: cell if parsed is None else parsed})
    return None


def _parsed(cell: str) -> Any:
    """A list or an object, in JSON or as Python or NumPy prints it. Otherwise None."""
    if (cell := cell.strip())[:1] in ("[", "{") and len(cell) < _LONGEST_LIST:
        if _ARRAY.fullmatch(cell):  # with no commas, Python would join its strings into one
            cell = f"[{', '.join(_ITEM.findall(cell))}]"
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(cell)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(cell)))
    return None


def _refuse_span_columns(row: dict[str, str], text: str, notes: Notes) -> None:
    cells = {name.strip().casefold(): cell.strip() for name, cell in row.items()}
    start, end = (
        next(filter(None, map(cells.get, keys)), "")
        for keys in (json_keys.START_KEYS, json_keys.END_KEYS)
    )
    has_edges = start.isdecimal() and end.isdecimal()
    if has_edges and cells.keys() >= {"type", "confidence", "confirmed"}:
        notes.add("Rows of one of our own tables of entities, read as texts with no labels")
    elif has_edges and cells.keys() & json_keys.LABEL_KEYS and float(end) <= len(text):
        raise SpanseedError(
            "it has a row for each entity, with a start and an end, which is not read as labels. "
            "Use JSONL, or leave them out with --tags none"
        )
