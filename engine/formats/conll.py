"""CoNLL: a word to a line, a blank line between sentences, in any common layout and tag scheme."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import conll_layout
from spanseed.engine.formats.conll_layout import DOCUMENT_MARKER, Layout
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.documents import from_words


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Document markers group sentences. Without them each sentence is a document."""
    layout = conll_layout.find(file, options)
    notes.add("First lines without a tag, skipped as titles", layout.has_title)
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
            iob2 = tag_schemes.to_iob2(len(example.words), example.mentions)
            rows = (f"{word}\t{tag}\n" for word, tag in zip(example.words, iob2, strict=True))
            stream.write("".join(rows) + "\n")


def _sentences(file: File, layout: Layout, options: ReadOptions) -> Iterator[Example | None]:
    """Each sentence, and None for each document marker."""
    words: list[str] = []
    labels: list[str] = []
    for number, line, cells in _rows(file, layout, options):
        if not cells or DOCUMENT_MARKER in cells:
            if words:
                yield Example(tuple(words), tag_schemes.to_mentions(labels))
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
        elif not cells[layout.word]:
            raise InputError(file.name, number, "a tag without a word")
        else:
            words.append(cells[layout.word])
            if options.labels and layout.tag is not None:
                tag = cells[layout.tag]
                labels.append(tag if tag == "O" else _checked(tag, options, file.name, number))


def _checked(tag: str, options: ReadOptions, source: str, line: int) -> str:
    if not tag:
        raise InputError(source, line, "a word without a tag")
    if tag.upper() in ("B-", "I-"):
        raise InputError(source, line, f"the tag {tag} names no type")
    try:
        return tag_schemes.named(tag, options.tag_names)
    except SpanseedError as error:
        raise InputError(source, line, str(error), error.question) from None


def _rows(file: File, layout: Layout, options: ReadOptions) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, text and cells. A row of no cells follows every sentence."""
    lines, sentence = enumerate(file.lines(options.encoding), start=1), ""
    for number, line in islice(lines, layout.top, None):
        cells = layout.cells(line)
        if layout.sentence is not None:  # then only that column parts the sentences
            if not cells:
                continue
            if len(cells) == layout.width and cells[layout.sentence] not in ("", sentence):
                sentence = cells[layout.sentence]
                yield number, "", []
        yield number, line, cells
    yield 0, "", []
