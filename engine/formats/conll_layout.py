"""Telling from a file's first lines whether it is CoNLL, and which column holds what."""

import csv
import io
import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

from spanseed.engine.errors import InputError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.tag_schemes import is_tag

DOCUMENT_MARKER = "-DOCSTART-"

SAMPLE_LINES, _TITLE_LINES = 600, 10
_WIDEST = 12
_ID = re.compile(r"\d+([-.]\d+)?")  # a word's number, or as in CoNLL-U, a range of them
_SEVERAL = re.compile(r"[\s,\[]")  # a cell with a whole sentence's tags
_CHUNKS = frozenset({"NP", "VP", "PP", "NC", "VC", "PC"})  # CoNLL-2003 has a column of B-NP too
_WORD_HEADINGS = ("word", "words", "token", "tokens")
_TAG_HEADINGS = ("tag", "tags", "label", "labels", "ner", "nertag", "nertags")
_LOOSE_WORD_HEADINGS, _LOOSE_TAG_HEADINGS = ("text", "form"), ("entity", "bio", "iob")
_SENTENCE_HEADINGS = ("sentence", "sentenceid", "sentenceno", "sentenceidx", "sent", "sentid")

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None: any white space
    top: int  # how many lines the title and the header take
    width: int
    word: int = 0
    tag: int | None = None  # None in a file of bare words
    sentence: int | None = None  # a column that numbers the sentences
    has_title: bool = False
    inner: tuple[int, ...] = ()  # further columns of tags, for nested entities
    sample: frozenset[str] = frozenset()  # of its tags

    def cells(self, line: str) -> list[str]:
        cells = _cells(line, self.separator)
        pair = slice(self.word, self.word + 2)
        if self.separator and len(cells) == self.width + 1 and cells[pair] == ["", ""]:
            cells[pair] = [self.separator]  # the word is a comma, and nobody quoted it
        return cells

    def is_comment(self, line: str, cells: list[str]) -> bool:
        """`# sent_id = 1` is a comment, but `#` is also a word."""
        if len(cells) != self.width:
            return True
        return line.startswith("# ") and not (
            "\t" in line or self.tag is None or is_tag(cells[self.tag])
        )

    def is_range(self, cells: list[str]) -> bool:
        """Whether the row only sums up the words that follow, as "3-4 zum" does."""
        return (
            self.width >= 10
            and self.word == 1
            and not cells[0].isdigit()
            and bool(_ID.fullmatch(cells[0]))
        )

    def tags_in(self, rows: Rows) -> list[str]:
        """Those of the rows that have the right shape."""
        fitting = (row for row in rows if len(row) == self.width and row[self.word])
        return [] if self.tag is None else [row[self.tag] for row in fitting]


def find(file: File, options: ReadOptions) -> Layout:
    layout, rows = _best_reading(file, options)
    if options.tags and options.labels:
        if options.tags not in map(str, range(1, layout.width + 1)):
            cause = f"--tags takes a column’s number here, from 1 to {layout.width}"
            raise InputError(file.name, None, cause)
        layout = replace(layout, tag=int(options.tags) - 1)
    elif layout.tag is not None:
        columns = _columns(layout, rows)
        layers = [n for n, own in enumerate(columns) if n > layout.word and _is_layer(own)]
        if layout.tag in layers:
            layout = replace(layout, tag=layers[0], inner=tuple(layers[1:]))
    return replace(layout, sample=frozenset(layout.tags_in(rows)))


def looks_tagged(file: File, options: ReadOptions) -> bool:
    """Whether a .txt or a table is really a word and its tag on each line."""
    layout, rows = _best_reading(file, options)
    if layout.top and not layout.has_title:  # the header names the words' column
        words = [row for row in rows if " " not in "".join(row[layout.word : layout.word + 1])]
        singles = [tag for tag in layout.tags_in(words) if not _SEVERAL.search(tag)]
        if any(map(tag_schemes.has_prefix, singles)) and len(singles) > len(rows) / 2:
            return True
    found = layout.tags_in([row for row in rows if all(cell.count(" ") < 2 for cell in row)])
    if not found or layout.width > _WIDEST or len(found) < 0.9 * len(rows):
        return False
    if all(map(str.isdigit, found)):
        return bool(options.tag_names) and not options.column
    found = list(map(tag_schemes.normaliser(found), found))
    outside = sum(map(tag_schemes.is_outside, found))
    is_scheme = outside and sum(map(is_tag, found)) >= 0.9 * len(found)
    return len(found) > 1 and bool(is_scheme or outside >= max(2, len(found) / 2))


def _best_reading(file: File, options: ReadOptions) -> tuple[Layout, Rows]:
    """With the separator that gives most tags."""

    def merit(reading: tuple[Layout, Rows]) -> tuple[int, bool]:
        layout, rows = reading
        count = sum(is_tag(tag) or tag.isdigit() for tag in layout.tags_in(rows))
        return count, count > 0 and layout.separator not in (None, "\t")  # as in "John, B-PER"

    lines = list(islice(io.StringIO(file.head(options.encoding), newline=""), SAMPLE_LINES))
    tabbed = sum("\t" in line for line in lines)  # a few may be strays, inside cells
    separators = ("\t" if tabbed > 0 else "") + (",;|" if tabbed < len(lines) / 2 else "")
    return max((_reading(lines, separator) for separator in (None, *separators)), key=merit)


def _reading(lines: list[str], separator: str | None) -> tuple[Layout, Rows]:
    split = [_cells(line, separator) for line in lines]
    untagged = list(takewhile(lambda row: not any(map(is_tag, row)), split[:_TITLE_LINES]))
    top = next((n for n, row in enumerate(untagged, start=1) if _is_header(row)), 0)
    rows = [
        row
        for line, row in zip(lines[top:], split[top:], strict=True)
        if row
        and DOCUMENT_MARKER not in row
        and (line[0] != "#" or is_tag(row[-1]) or row[-1] == "X")
    ]
    widths = Counter(map(len, rows))
    layout = Layout(separator, top, max(widths, key=lambda n: (widths[n], n), default=1))
    if top and len(header := split[top - 1]) == layout.width:
        return _by_header(layout, header, rows), rows
    layout = _by_content(layout, rows, has_breaks=[] in split)
    # A title stands alone. Among bare type names, nothing would tell it from a word and its tag.
    is_alone = not top and untagged[1:2] == [[]] and rows[:1] == untagged[:1]
    if is_alone and (others := layout.tags_in(rows[1:])) and all(map(is_tag, others)):
        return replace(layout, top=1, has_title=True), rows[1:]
    return layout, rows


def _by_header(layout: Layout, header: list[str], rows: Rows) -> Layout:
    """A column of prefixed tags goes before one that is only called "tag"."""
    columns, tag = _columns(layout, rows), _headed(header, _TAG_HEADINGS)
    layers = [n for n, own in enumerate(columns) if _is_layer(own) and set(own) != {"O"}]
    if layers and tag not in layers:
        tag = layers[0]
    elif tag is None:
        tag = _headed(header, _LOOSE_TAG_HEADINGS)
    sentence = _headed(header, _SENTENCE_HEADINGS)
    return replace(layout, word=_word_heading(header) or 0, tag=tag, sentence=sentence)


def _by_content(layout: Layout, rows: Rows, *, has_breaks: bool) -> Layout:
    columns = _columns(layout, rows)
    if layout.width == 1 or (tag := _tag_column(columns)) is None:
        return layout
    others = [n for n in range(layout.width) if n != tag]
    wordy = [n for n in others if not all(map(_ID.fullmatch, columns[n]))] or others[-1:]
    groups = [n for n in others if _has_runs(columns[n])]  # ids of documents or of sentences
    word = next((n for n in wordy if n not in groups), wordy[0])
    sentence = None if has_breaks else max((n for n in groups if n < word), default=None)
    return replace(layout, word=word, tag=tag, sentence=sentence)


def _columns(layout: Layout, rows: Rows) -> list[tuple[str, ...]]:
    return list(zip(*(row for row in rows if len(row) == layout.width), strict=True))


def _has_runs(cells: Sequence[str]) -> bool:
    return sum(one == other for one, other in pairwise(cells)) > len(cells) / 2


def _tag_column(columns: list[tuple[str, ...]]) -> int | None:
    """The one with most prefixed tags, the outer one with most O's, or a last one of numbers."""

    def merit(number: int) -> tuple[int, int]:
        cells, outer = columns[number], number in (0, len(columns) - 1)
        names = [cell[2:] for cell in cells if tag_schemes.has_prefix(cell)]
        is_tags = sum(map(is_tag, cells)) > 0.9 * len(cells)
        is_chunks = not outer and not _CHUNKS.isdisjoint(names)
        return len(names) if is_tags and not is_chunks else 0, outer * sum(map(is_tag, cells))

    best = max(reversed(range(len(columns))), key=merit)
    if all(cell.isdigit() for cell in columns[-1]) and not merit(best)[0]:
        return len(columns) - 1
    if not any(merit(best)) and "0" in columns[-1]:  # among bare names, it stands for O
        return len(columns) - 1
    return best if any(merit(best)) else None


def _is_layer(cells: Sequence[str]) -> bool:
    """Whether a column is of entity tags, as each of those of a nested corpus is."""
    is_tags = all(cell == "O" or tag_schemes.has_prefix(cell) for cell in cells)
    return is_tags and _CHUNKS.isdisjoint(cell[2:] for cell in cells)


def _cells(line: str, separator: str | None) -> list[str]:
    if line.strip() == f"{separator or ''}O" and (separator or line[0] == "\t"):
        return []  # a spreadsheet's blank line between sentences, tagged like the rest
    if separator is None:
        cells = line.split()
        if len(cells) > 2 and "\t" in line.strip():  # then a word or a tag may hold a space
            return [cell for part in line.split("\t") if (cell := part.strip())]
        return cells
    is_quoted = separator != "\t" and line.count('"') > 1
    parts = next(csv.reader([line], delimiter=separator)) if is_quoted else line.split(separator)
    return cells if any(cells := [part.strip() for part in parts]) else []


def _is_header(row: Sequence[str]) -> bool:
    is_short = sum(map(len, row)) < 200
    second = _headed(row, _TAG_HEADINGS + _LOOSE_TAG_HEADINGS + _SENTENCE_HEADINGS)
    return is_short and None not in (_word_heading(row), second)


def _word_heading(row: Sequence[str]) -> int | None:
    found = _headed(row, _WORD_HEADINGS)
    return _headed(row, _LOOSE_WORD_HEADINGS) if found is None else found


def _headed(row: Sequence[str], names: Container[str]) -> int | None:
    """The last column with one of these names: "tag" before "label" is a part of speech."""
    keys = ["".join(filter(str.isalpha, cell)).lower() for cell in row]
    return max((n for n, key in enumerate(keys) if key in names), default=None)
