"""A table with a row for each entity, for spreadsheets. No cell in it can run as a formula."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spanseed.engine.formats import workbook
from spanseed.engine.formats.columns import renamed
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span

_BEFORE = ("document", "source")
_AFTER = ("text", "type", "start", "end", "confidence", "confirmed", "sentence", "concept")
_CONTEXT_CHARACTERS = 250  # on each side of an entity
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")


def write_csv(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    # Excel needs the byte-order mark. The quotes keep a cell whole where it expects semicolons.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(inert, row) for row in _rows(documents))


def write_workbook(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    workbook.write({"Entities": _rows(documents)}, path, notes)


def _rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """The heading needs every document's columns, so the rows wait on disk."""
    names: dict[str, None] = {}
    width = len(_AFTER) - 1  # concepts get a column only if there are any
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for document in documents:
            columns = renamed(document, _BEFORE + _AFTER[:-1])
            names |= dict.fromkeys(columns)
            if any(span.concept for span in document.spans):
                width = len(_AFTER)
            if entities := list(_entities(document)):
                print(
                    json.dumps([document.number, document.source, columns, entities]), file=waiting
                )
        waiting.seek(0)
        yield [*_BEFORE, *names, *_AFTER[:width]]
        for number, source, columns, entities in map(json.loads, waiting):
            cells = [workbook.as_text(columns.get(name)) for name in names]
            yield from ([number, source, *cells, *entity[:width]] for entity in entities)


def _entities(document: Document) -> Iterator[list[Any]]:
    text, origin = document.text, document.excerpt_start or 0
    for sentence in document.sentences:
        for span in sentence.spans:
            yield [
                text[span.start : span.end],
                span.label,
                origin + span.start,
                origin + span.end,
                "" if span.score is None else round(span.score, 4),
                "yes" if span.score is None else "no",
                _excerpt(text, sentence, span),
                span.concept or "",
            ]


def _excerpt(text: str, sentence: Sentence, span: Span) -> str:
    """The sentence, or of a long one the part around the span."""
    start = max(sentence.start, span.start - _CONTEXT_CHARACTERS)
    end = min(sentence.end, span.end + _CONTEXT_CHARACTERS)
    before, after = "…" if start > sentence.start else "", "…" if end < sentence.end else ""
    return before + text[start:end] + after
