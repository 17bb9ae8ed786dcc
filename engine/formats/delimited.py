"""CSV and TSV, as spreadsheets save them and as people type them."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import table, table_rows
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.table_rows import NamedRow
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 1_000_000

csv.field_size_limit(MAX_DOCUMENT_CHARACTERS)


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    return table_rows.documents(file.name, named_rows(file, options, notes), options, notes)


def named_rows(file: File, options: ReadOptions, notes: Notes) -> Iterator[NamedRow]:
    separator, header = find_layout(file, options)
    column, width = header.text_column(file.name, options, notes), len(header.names)

    def rows(**dialect: Any) -> Iterator[table.Row]:
        return _rows(file.lines(options.encoding), separator, file.name, **dialect)

    # Lists and TSV files are often written with no quoting, and then a quote is only text.
    if (separator == "\t" or width == 1) and not _quotes_hold(rows(strict=True), width):
        found = rows(quoting=csv.QUOTE_NONE)
    else:
        names = next((cells for line, cells in rows() if line == header.line), ["", ""])
        is_spaced = width > 1 and all(name.startswith(" ") for name in names[1:])
        found = rows(strict=True, skipinitialspace=is_spaced)
    for line, cells in table.body(found, header):
        if width == 1:  # a list of texts, whose commas need not have been quoted
            cells = [separator.join(cells)]
        elif len(cells) > width and table.width(cells) > width:
            raise InputError(
                file.name,
                line,
                f"{len(cells)} cells under {width} column names; "
                f"text that holds {separator!r} must be in double quotes",
            )
        yield NamedRow(line, table.by_name(header, cells), column)


def find_layout(file: File, options: ReadOptions) -> tuple[str, table.Header]:
    """The separator, and the header."""
    sample = io.StringIO(file.head(options.encoding, _SAMPLE_CHARACTERS), newline="").readlines()
    readings = [
        (separator, header)
        for separator in _SEPARATORS
        if (header := table.find_header(_rows(sample, separator, file.name), options))
    ]
    if len(readings) < len(_SEPARATORS):
        raise NoTextError(file.name, None, "holds no text")
    return max(readings, key=lambda reading: reading[1].merit)


def _quotes_hold(rows: Iterable[table.Row], width: int) -> bool:
    """Whether all quotes close, and none runs over lines that are each a whole row."""

    def swallows(cells: list[str]) -> bool:
        lines = "\t".join(cells).split("\n")
        return width > 1 and len(lines) > 1 and all(n.count("\t") == width - 1 for n in lines)

    try:
        return not any(swallows(cells) for _, cells in rows)
    except InputError:
        return False


def _rows(lines: Iterable[str], separator: str, source: str, **dialect: Any) -> Iterator[table.Row]:
    reader = csv.reader(lines, delimiter=separator, **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            source, line, 'a quoted cell is not closed; write a quote inside a cell as ""'
        ) from None
