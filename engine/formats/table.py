"""CSV and TSV as spreadsheets save them: one document a row, the other cells kept beside it."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from spanseed.engine.documents import from_text
from spanseed.engine.errors import InputError
from spanseed.engine.files import MAX_FILE_MEGABYTES
from spanseed.engine.formats.options import TEXT_NAMES, ReadOptions
from spanseed.engine.records import Document

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 50
_Row = tuple[int, list[str]]  # the line it starts on, and its cells

csv.field_size_limit(MAX_FILE_MEGABYTES * 2**20)


@dataclass(frozen=True)
class Header:
    separator: str
    line: int
    names: list[str]
    wordiest: str  # the column with the longest cells: a guess to offer, not to act on

    def find(self, *wanted: str) -> str | None:
        by_key = {name.casefold(): name for name in reversed(self.names)}
        keys = (name.strip().casefold() for name in wanted)
        return next((by_key[key] for key in keys if key in by_key), None)


def read(content: str, source: str, options: ReadOptions) -> Iterator[Document]:
    header = find_header(content, source, options.column)
    column = _text_column(header, source, options.column)
    width = len(header.names)
    for line, cells in _body(content, header, source):
        if width == 1:  # a list of texts, whose commas need not have been quoted
            cells = [header.separator.join(cells)]
        elif _width(cells) > width:
            raise InputError(
                source,
                line,
                f"{len(cells)} cells under {width} column names; "
                f"text that holds {header.separator!r} must be in double quotes",
            )
        columns = dict(zip(header.names, cells, strict=False))
        yield replace(from_text(columns.pop(column, "")), columns=columns)


def find_header(content: str, source: str, column: str | None = None) -> Header:
    """Find the separator and the row of column names, below any title."""
    wanted = {name.strip().casefold() for name in ([column] if column else TEXT_NAMES)}
    readings = []
    for separator in _SEPARATORS:
        rows = list(islice(_rows(content, separator, source), _SAMPLE_ROWS))
        if not rows:
            raise InputError(source, None, "the file is empty")
        usual, agreeing = Counter(_width(cells) for _, cells in rows).most_common(1)[0]
        named = [n for n, (_, cells) in enumerate(rows[:10]) if _names_one_of(cells, wanted)]
        wide = [n for n, (_, cells) in enumerate(rows) if _width(cells) >= usual]
        # Further down, a cell such as "document" is data, unless the longest text is under it.
        named = [
            n
            for n in named
            if column
            or n <= wide[0]
            or rows[n][1][_wordiest(rows[n:])].strip().casefold() in wanted
        ]
        first = next((n for n in named if n in wide), (named or wide)[0])
        merit = (bool(named), usual > 1 and first in wide, agreeing)
        readings.append((merit, separator, rows[first:]))

    _, separator, rows = max(readings, key=lambda reading: reading[0])
    line, cells = rows[0]
    names = _distinct_names(cells)
    return Header(separator, line, names, names[_wordiest(rows)])


def _wordiest(rows: list[_Row]) -> int:
    (_, header), *body = rows
    return max(range(len(header)), key=lambda n: sum(len("".join(c[n : n + 1])) for _, c in body))


def _text_column(header: Header, source: str, column: str | None) -> str:
    if found := header.find(*([column] if column else TEXT_NAMES)):
        return found
    problem = f"no column is called “{column}”" if column else "which column holds the text?"
    raise InputError(
        source, header.line, f"{problem} Choose with --column: {', '.join(header.names)}"
    )


def _body(content: str, header: Header, source: str) -> list[_Row]:
    try:
        rows = list(_rows(content, header.separator, source, strict=True))
    except InputError:
        if header.separator != "\t" and len(header.names) > 1:
            raise
        # Lists and TSV files are often written with no quoting, and then a quote is only text.
        rows = list(_rows(content, header.separator, source, quoting=csv.QUOTE_NONE))
    return [row for row in rows if row[0] > header.line]


def _rows(content: str, separator: str, source: str, **dialect: Any) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=separator, **dialect)
    line = 1
    try:
        for cells in reader:
            if _width(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            source, line, 'a quoted cell is not closed; write a quote inside a cell as ""'
        ) from None


def _width(cells: list[str]) -> int:
    """Spreadsheets pad rows with empty cells, which do not count."""
    return max((n + 1 for n, cell in enumerate(cells) if cell.strip()), default=0)


def _names_one_of(cells: list[str], wanted: set[str]) -> bool:
    return any(cell.strip().casefold() in wanted for cell in cells)


def _distinct_names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, start=1):
        name = cell.strip() or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
