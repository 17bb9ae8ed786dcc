"""Excel workbooks, and what all office files share. openpyxl is slow to import, so that waits."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any
from zipfile import ZipFile

from spanseed.engine.errors import InputError, NoTextError, SpanseedError
from spanseed.engine.formats import conll, conll_layout, table, table_rows
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.table_rows import NamedRow
from spanseed.engine.io.files import MAX_FILE_MEGABYTES, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_Sheets = list[tuple[Any, table.Header]]


def read_workbook(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """A first sheet with a word and its tag in each row is CoNLL."""
    with _sheets(file, options) as sheets:
        first, as_text = sheets[0][0], replace(options, encoding="utf-8")
        if conll_layout.looks_tagged(_as_tsv(file, first, conll_layout.SAMPLE_LINES), as_text):
            notes.add("Further sheets, skipped", len(sheets) - 1)
            yield from conll.read(_as_tsv(file, first), as_text, notes)
        else:
            rows = _named_rows(file, sheets, options, notes)
            yield from table_rows.documents(file.name, rows, options, notes)


def named_rows(file: File, options: ReadOptions, notes: Notes) -> Iterator[NamedRow]:
    with _sheets(file, options) as sheets:
        yield from _named_rows(file, sheets, options, notes)


def _named_rows(
    file: File, sheets: _Sheets, options: ReadOptions, notes: Notes
) -> Iterator[NamedRow]:
    """Of every visible sheet that has the text column."""
    chosen = [(sheet, header) for sheet, header in sheets if header.find(*options.text_names)]
    notes.add("Sheets without the text column, skipped", len(sheets) - len(chosen))
    for sheet, header in chosen or sheets[:1]:
        column = header.text_column(file.name, options, notes)
        named = {"sheet": sheet.title} if len(chosen) > 1 else {}
        for line, cells in table.body(_rows(sheet), header):
            yield NamedRow(line, named | table.by_name(header, cells), column)


def _as_tsv(file: File, sheet: Any, limit: int | None = None) -> File:
    rows = ([" ".join(cell.split()) for cell in cells] for _, cells in islice(_rows(sheet), limit))
    return File.of(file.name, "".join("\t".join(cells) + "\n" for cells in rows).encode())


def workbook_header(file: File, options: ReadOptions) -> table.Header:
    with _sheets(file, options) as sheets:
        return max((header for _, header in sheets), key=lambda header: header.merit)


@contextmanager
def _sheets(file: File, options: ReadOptions) -> Iterator[_Sheets]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we do not read
    with (
        unpacking(file, "Excel") as stream,
        closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook,
    ):
        visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        sheets = [(s, found) for s in visible if (found := table.find_header(_rows(s), options))]
        if not sheets:
            raise NoTextError(file.name, None, "holds no text")
        yield sheets


def _rows(sheet: Any) -> Iterator[table.Row]:
    from openpyxl.utils.escape import unescape

    def as_text(value: Any) -> str:
        if isinstance(value, datetime) and value.time() == time():
            return str(value.date())
        text = "" if value is None else unescape(str(value))
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    sheet.reset_dimensions()  # some programs state a sheet's size wrongly
    return enumerate((list(map(as_text, cells)) for cells in sheet.values), start=1)


@contextmanager
def unpacking(file: File, program: str) -> Iterator[io.BytesIO]:
    stream = io.BytesIO(file.data())
    if not stream.getbuffer():
        raise NoTextError(file.name, None, "holds no text")
    try:
        if sum(e.file_size for e in ZipFile(stream).infolist()) > MAX_FILE_MEGABYTES * 2**20:
            raise InputError(file.name, None, f"over {MAX_FILE_MEGABYTES:,} MB once unpacked")
        yield stream
    except SpanseedError:
        raise
    except Exception as error:  # each layer of these libraries has its own ways to fail
        cause = f"is damaged, locked with a password or no {program} file; save it anew"
        raise InputError(file.name, None, cause) from error
