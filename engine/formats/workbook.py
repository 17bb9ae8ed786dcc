"""Writing an Excel workbook. No cell in it can run as a formula."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes

# In characters, by a column's heading.
_WIDTHS = {"source": 24, "type": 18, "sentence": 100} | dict.fromkeys(
    ["text", "entity", "with entity", "spellings", "document ids"], 30
)
# Excel writes these as _xHHHH_, and so an underscore that would be read as the start of that.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 2**20, 2**14, 2**15 - 1


def write(sheets: Mapping[str, Iterable[list[Any]]], path: Path, notes: Notes) -> None:
    """Each sheet's first row is its heading."""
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
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        with closing(sheet):
            for line, row in enumerate(rows):
                if line >= _SHEET_ROWS or len(row) > _SHEET_COLUMNS:
                    raise SpanseedError(
                        "That is more than an Excel sheet can hold. Export a CSV file."
                    )
                for number, name in enumerate(() if line else row, start=1):
                    sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 12)
                sheet.append([cell_of(value, bold=not line) for value in row])
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(workbook, archive).write_data()


def as_text(value: Any) -> str:
    return value or "" if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
