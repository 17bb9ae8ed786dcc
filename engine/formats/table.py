"""Rows of cells, from any kind of table: one document a row, the other cells kept beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from spanseed.engine.errors import InputError, Question
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes

Row = tuple[int, list[str]]  # the line it starts on, and its cells

_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    wordiest: str  # the column with the longest cells: a guess to offer, not to act on
    merit: tuple[bool, bool, int]  # greater where the rows look more like a table
    is_absent: bool = False  # then the names are made up, and the rows start after `line`

    def find(self, *wanted: str) -> str | None:
        by_key = {name.casefold(): name for name in reversed(self.names)}
        keys = (name.strip().casefold() for name in wanted)
        return next((by_key[key] for key in keys if key in by_key), None)

    def question(self, *wanted: str) -> Question:
        return Question(
            "column", list(dict.fromkeys([self.find(*wanted) or self.wordiest, *self.names]))
        )

    def text_column(self, source: str, options: ReadOptions, notes: Notes) -> str:
        if found := self.find(*options.text_names):
            notes.add("First rows that read like text, taken as column names", _is_prose(found))
            return found
        if not options.column and (found := self.find("tokens")):
            return found
        if self.is_absent and len(self.names) == 1 and not options.column:
            return self.names[0]
        problem = "which column holds the text?"
        if options.column:
            problem = f"no column is called “{options.column}”."
        cause = f"{problem} Choose with --column: {', '.join(self.names)}"
        if not self.is_absent:
            cause += ". If that row is text too, add --header 0"
        raise InputError(source, self.line + self.is_absent, cause, self.question())


def find_header(rows: Iterable[Row], options: ReadOptions) -> Header | None:
    """The row of column names, below any title. None if there are no rows."""
    sample = list(
        islice((row for row in filled(rows) if row[0] >= (options.header or 0)), _SAMPLE_ROWS)
    )
    if not sample:
        return None
    wanted = {name.strip().casefold() for name in options.text_names}
    usual, agreeing = Counter(width(cells) for _, cells in sample).most_common(1)[0]
    wide = [n for n, (_, cells) in enumerate(sample) if width(cells) >= usual]
    heading = {
        n: [place for place, cell in enumerate(cells) if cell.strip().casefold() in wanted]
        for n, (_, cells) in enumerate(sample[:10])
    }
    # A cell such as "document" may be a title's, or data, unless there is text under it.
    proven = [n for n in heading if any(_holds_text(sample[n:], place) for place in heading[n])]
    named = proven + [n for n in heading if heading[n] and (options.column or n <= wide[0])]
    first = next((n for n in named if n in wide), (named or wide)[0])
    merit = (bool(named), usual > 1 and first in wide, agreeing)
    if options.header is not None:
        first = 0
    elif (
        not named
        and first
        and _is_data(sample[first][1])
        and width(sample[first - 1][1]) == usual - 1
    ):
        first -= 1  # its last column has no name
    line, cells = sample[first]
    if not named:
        cells = cells + [""] * (usual - len(cells))
    if options.header == 0 or (options.header is None and not named and _is_data(cells)):
        names = _by_position(cells)
        return Header(line - 1, names, names[_wordiest([(0, names), *sample[first:]])], merit, True)
    names = _distinct_names(cells)
    return Header(line, names, names[_wordiest([(line, names), *sample[first + 1 :]])], merit)


def body(rows: Iterable[Row], header: Header) -> Iterator[Row]:
    return (row for row in filled(rows) if row[0] > header.line)


def by_name(header: Header, cells: Sequence[str]) -> dict[str, str]:
    columns = dict(zip(header.names, [*cells, *[""] * len(header.names)], strict=False))
    unnamed = enumerate(cells[len(header.names) :], start=len(header.names) + 1)
    columns |= {f"column {number}": cell for number, cell in unnamed if cell.strip()}
    return columns


def _by_position(names: Sequence[str]) -> list[str]:
    return [f"column {number}" for number in range(1, len(names) + 1)]


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def width(cells: Sequence[str]) -> int:
    """Spreadsheets pad rows with empty cells, which do not count."""
    return max((n + 1 for n, cell in enumerate(cells) if cell.strip()), default=0)


def _holds_text(rows: list[Row], column: int) -> bool:
    under = ["".join(cells[column : column + 1]) for _, cells in rows[1:]]
    return bool(under) and (
        column == _wordiest(rows) or sum(map(_is_prose, under)) > len(under) / 2
    )


def _is_data(cells: Sequence[str]) -> bool:
    """No column is named by a number alone, or by a whole sentence."""
    texts = [cell.strip() for cell in cells if cell.strip()]
    return any(text.isdigit() and len(text) != 4 for text in texts[:1]) or any(
        text.endswith((".", "!")) and len(text.split()) > 2 for text in texts
    )


def _is_prose(cell: str) -> bool:
    return len(cell.split(maxsplit=3)) > 3


def _wordiest(rows: list[Row]) -> int:
    (_, names), *others = rows
    return max(range(len(names)), key=lambda n: sum(len("".join(c[n : n + 1])) for _, c in others))


def _distinct_names(cells: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, start=1):
        name = cell.strip() or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
