"""A table with a row for each entity, for spreadsheets. No cell in it can run as a formula."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.columns import renamed
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span

_BEFORE = ("document", "source")
_AFTER = ("text", "type", "start", "end", "confidence", "confirmed", "sentence")
_WIDTHS = {"source": 24, "text": 30, "type": 18, "sentence": 100}  # in characters
_CONTEXT_CHARACTERS = 250  # on each side of an entity
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
# Excel writes these as _xHHHH_, and so an underscore that would be read as the start of that.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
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
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    def cell_of(value: Any, *, bold: bool) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        notes.add("Cells cut to Excel's longest", len(text) > _CELL_CHARACTERS)
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or else "=A1" would be a formula
        if bold:
            cell.font = Font(bold=True)
        return cell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Entities")
    sheet.freeze_panes = "A2"
    with closing(sheet):
        for line, row in enumerate(_rows(documents)):
            if line >= _SHEET_ROWS or len(row) > _SHEET_COLUMNS:
                raise SpanseedError("That is more than an Excel sheet can hold. Export a CSV file.")
            for number, name in enumerate(() if line else row, start=1):
                sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 12)
            sheet.append([cell_of(value, bold=not line) for value in row])
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(workbook, archive).write_data()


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
