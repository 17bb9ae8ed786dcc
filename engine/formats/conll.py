"""CoNLL: a word to a line, a blank line between sentences, in any common layout and tag scheme."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

from spanseed.engine import tags
from spanseed.engine.documents import from_words
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.files import File
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.notes import Notes
from spanseed.engine.records import Document, Example, Status

_DOCUMENT_MARKER = "-DOCSTART-"
_SAMPLE_ROWS = 500
_CHUNKS = frozenset({"NP", "VP", "PP", "NC", "VC", "PC"})  # CoNLL-2003 has a column of B-NP too
_WORD_HEADINGS = ("word", "words", "token", "tokens")
_TAG_HEADINGS = ("tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags")


@dataclass(frozen=True)
class _Layout:
    width: int
    word: int
    tag: int | None  # None in a file of bare words

    def is_comment(self, line: str, cells: list[str]) -> bool:
        """`# sent_id = 1` is a comment, but `#` is also a word."""
        if len(cells) != self.width:
            return True
        return line.startswith("# ") and not (
            "\t" in line or self.tag is None or _is_tag(cells[self.tag])
        )


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Document markers group sentences. Without them each sentence is a document."""
    layout = _find_layout(_sample(file, options))
    if options.labels and layout.width > 1 and layout.tag is None:
        raise InputError(file.name, None, "no column holds tags such as O and B-Drug")
    status = Status.CONFIRMED if options.labels and layout.tag is not None else Status.UNSEEN
    grouped: list[Example] | None = None
    for example in _sentences(file, layout, options):
        if example is None:
            if grouped:
                yield from_words(grouped, status)
            grouped = []
        elif grouped is None:
            yield from_words([example], status)
        else:
            grouped.append(example)
    if grouped:
        yield from_words(grouped, status)


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    for document in documents:
        for example in map(document.example_of, document.sentences):
            iob2 = tags.to_iob2(len(example.words), example.mentions)
            rows = (f"{word}\t{tag}\n" for word, tag in zip(example.words, iob2, strict=True))
            stream.write("".join(rows) + "\n")


def looks_tagged(file: File, options: ReadOptions) -> bool:
    rows = _sample(file, options)
    if options.tag_names and not options.column and rows:
        return all(2 <= len(row) <= 6 and row[-1].isdigit() for row in rows)
    tagged = sum(2 <= len(row) <= 6 and (_is_tag(row[0]) or _is_tag(row[-1])) for row in rows)
    has_outside = any(tags.is_outside(row[0]) or tags.is_outside(row[-1]) for row in rows)
    return has_outside and len(rows) > 1 and tagged >= 0.9 * len(rows)


def _sentences(file: File, layout: _Layout, options: ReadOptions) -> Iterator[Example | None]:
    """Each sentence, and None for each document marker."""
    words: list[str] = []
    labels: list[str] = []
    for number, line, cells in _lines(chain(file.lines(options.encoding), ["\n"])):
        if not cells or _DOCUMENT_MARKER in cells:
            if words:
                yield Example(tuple(words), tags.to_mentions(labels))
            if cells:
                yield None
            words, labels = [], []
        elif line[0] == "#" and layout.is_comment(line, cells):
            continue
        elif len(cells) != layout.width and (options.labels or len(cells) <= layout.word):
            cause = f"{len(cells)} columns where the other lines have {layout.width}"
            raise InputError(
                file.name, number, "a word without a tag" if len(cells) == 1 else cause
            )
        else:
            words.append(cells[layout.word])
            if options.labels and layout.tag is not None:
                tag = cells[layout.tag]
                labels.append(tag if tag == "O" else _checked(tag, options, file.name, number))


def _checked(tag: str, options: ReadOptions, source: str, line: int) -> str:
    if tag.upper() in ("B-", "I-"):
        raise InputError(source, line, f"the tag {tag} names no type")
    try:
        return tags.named(tag, options.tag_names)
    except SpanseedError as error:
        raise InputError(source, line, str(error), error.question) from None


def _lines(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    at_top = True
    for number, line in enumerate(lines, start=1):
        cells = line.split()
        if len(cells) > 2 and "\t" in line.strip():  # then a word or a tag may hold a space
            cells = [cell for part in line.split("\t") if (cell := part.strip())]
        if not (at_top and cells and _is_heading(cells)):
            yield number, line, cells
        at_top = at_top and not cells


def _sample(file: File, options: ReadOptions) -> list[list[str]]:
    rows = (
        cells
        for _, line, cells in _lines(io.StringIO(file.head(options.encoding), newline=""))
        if cells and _DOCUMENT_MARKER not in cells and (line[0] != "#" or _is_tag(cells[-1]))
    )
    return list(islice(rows, _SAMPLE_ROWS))


def _find_layout(rows: list[list[str]]) -> _Layout:
    widths = Counter(len(row) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    if width == 1:
        return _Layout(width, word=0, tag=None)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tag = _tag_column(columns)
    if tag is None:
        return _Layout(width, word=0, tag=None)
    others = [n for n in range(width) if n != tag]
    numbered = len(others) > 1 and all(cell.isdigit() for cell in columns[others[0]])
    return _Layout(width, word=others[1] if numbered else others[0], tag=tag)


def _tag_column(columns: list[tuple[str, ...]]) -> int | None:
    """The one with most prefixed tags, the outer one with most O's, or a last one of numbers."""

    def merit(number: int) -> tuple[int, int]:
        cells, outer = columns[number], number in (0, len(columns) - 1)
        names = [cell[2:] for cell in cells if tags.has_prefix(cell)]
        is_tags = sum(map(_is_tag, cells)) > 0.9 * len(cells)
        is_chunks = not outer and not _CHUNKS.isdisjoint(names)
        return len(names) if is_tags and not is_chunks else 0, outer * sum(map(_is_tag, cells))

    best = max(reversed(range(len(columns))), key=merit)
    if all(cell.isdigit() for cell in columns[-1]) and not merit(best)[0]:
        return len(columns) - 1
    return best if any(merit(best)) else None


def _is_tag(cell: str) -> bool:
    return tags.is_outside(cell) or tags.has_prefix(cell) or cell in ("B", "I")


def _is_heading(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    return not (names.isdisjoint(_WORD_HEADINGS) or names.isdisjoint(_TAG_HEADINGS))
