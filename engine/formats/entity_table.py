"""A table with a row for each entity, for spreadsheets. No cell in it can run as a formula."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.columns import renamed
from spanseed.engine.notes import Notes
from spanseed.engine.records import Document, Sentence, Span

_BEFORE = ("document", "source")
_AFTER = ("text", "type", "start", "end", "confidence", "confirmed", "sentence")
_WIDTHS = {"source": 24, "text": 30, "type": 18, "sentence": 100}  # in characters
_CONTEXT_CHARACTERS = 250  # on each side of an entity
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 2**20, 2**14, 2**15 - 1


def write_csv(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    # Excel needs the byte-order mark. The quotes keep a cell whole where it expects semicolons.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(inert, row) for row in _rows(documents))


def write_workbook(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as stream:
        workbook = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch})
        sheet, bold = workbook.add_worksheet("Entities"), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(_rows(documents)):
            if line >= _SHEET_ROWS or len(row) > _SHEET_COLUMNS:
                raise SpanseedError("That is more than an Excel sheet can hold. Export a CSV file.")
            for place, cell in enumerate(row):
                if not line:
                    sheet.set_column(place, place, _WIDTHS.get(cell, 12))
                if not isinstance(cell, str):
                    sheet.write_number(line, place, cell)
                elif cell:
                    notes.add("Cells cut to Excel's longest", len(cell) > _CELL_CHARACTERS)
                    sheet.write_string(line, place, _escaped(cell), None if line else bold)
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _escaped(cell: str) -> str:
    """XlsxWriter would pass a cell between <r> and </r> on as XML."""
    return f"{cell} " if cell.startswith("<r>") and cell.endswith("</r>") else cell


def _rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """The heading needs every document's columns, so the rows wait on disk."""
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for document in documents:
            columns = renamed(document, _BEFORE + _AFTER)
            names |= dict.fromkeys(columns)
            if entities := list(_entities(document)):
                print(
                    json.dumps([document.number, document.source, columns, entities]), file=waiting
                )
        waiting.seek(0)
        yield [*_BEFORE, *names, *_AFTER]
        for number, source, columns, entities in map(json.loads, waiting):
            cells = [_cell(columns.get(name)) for name in names]
            yield from ([number, source, *cells, *entity] for entity in entities)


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
            ]


def _excerpt(text: str, sentence: Sentence, span: Span) -> str:
    """The sentence, or of a long one the part around the span."""
    start = max(sentence.start, span.start - _CONTEXT_CHARACTERS)
    end = min(sentence.end, span.end + _CONTEXT_CHARACTERS)
    return "…" * (start > sentence.start) + text[start:end] + "…" * (end < sentence.end)


def _cell(value: Any) -> str:
    return value or "" if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
