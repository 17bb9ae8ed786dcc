"""Word and Excel files. Their libraries are imported only when needed, as that takes a while."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import groupby
from typing import Any
from zipfile import ZipFile

from spanseed.engine.errors import InputError, NoTextError, SpanseedError
from spanseed.engine.formats import plain, table
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_FILE_MEGABYTES, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

# Every run of text as Word shows it with all changes accepted. A text box is stored twice.
_SHOWN_RUNS = (
    ".//*[local-name()='r' and namespace-uri()=namespace-uri(/*)]"
    "[not(ancestor::*[local-name()='Fallback' or local-name()='moveFrom' or local-name()='del'])]"
)


def read_word(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The body with its tables and text boxes, then the footnotes and endnotes."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn

    with _unpacking(file, "Word") as stream:
        opened = docx.Document(stream)
        kinds = ("/footnotes", "/endnotes")
        links = [link for link in opened.part.rels.values() if link.reltype.endswith(kinds)]
        roots = [opened.element, *(parse_xml(link.target_part.blob) for link in links)]
        runs = (run for root in roots for run in root.xpath(_SHOWN_RUNS))
        grouped = groupby(runs, key=lambda run: next(run.iterancestors(qn("w:p")), None))
        paragraphs = ["".join(run.text for run in own) for _, own in grouped]
    yield plain.whole(file, "\n\n".join(filter(str.strip, paragraphs)))


def read_workbook(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Every visible sheet that has the text column."""
    with _sheets(file, options) as sheets:
        chosen = [(sheet, header) for sheet, header in sheets if header.find(*options.text_names)]
        notes.add("Sheets without the text column, skipped", len(sheets) - len(chosen))
        for sheet, header in chosen or sheets[:1]:
            column = header.text_column(file.name, options, notes)
            named = {"sheet": sheet.title} if len(chosen) > 1 else {}
            for _, cells in table.body(_rows(sheet), header):
                document = table.document(header, column, cells)
                yield replace(document, columns={**named, **document.columns})


def workbook_header(file: File, options: ReadOptions) -> table.Header:
    with _sheets(file, options) as sheets:
        return max((header for _, header in sheets), key=lambda header: header.merit)


@contextmanager
def _sheets(file: File, options: ReadOptions) -> Iterator[list[tuple[Any, table.Header]]]:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which we do not read
    with (
        _unpacking(file, "Excel") as stream,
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
def _unpacking(file: File, program: str) -> Iterator[io.BytesIO]:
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
