"""CoNLL: a word to a line, a blank line between sentences, in any common layout and tag scheme."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TextIO

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import conll_layout, offsets
from spanseed.engine.formats.conll_layout import DOCUMENT_MARKER, Layout
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status, layers, outer_first
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.documents import from_words


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Document markers group sentences. Without them each sentence is a document."""
    layout = conll_layout.find(file, options)
    notes.add("First lines without a tag, skipped as titles", layout.has_title)
    if options.labels and layout.width > 1 and layout.tag is None:
        cause = "no column holds tags such as O and B-Drug; choose one with --tags N, or none"
        raise InputError(file.name, None, cause)
    if options.labels and not options.tags and tag_schemes.are_syntax(layout.sample):
        cause = "its tags are of syntax, not of entities; choose a column with --tags N, or none"
        raise InputError(file.name, None, cause)
    if options.labels and tag_schemes.mark_word_pieces(layout.sample):
        raise InputError(file.name, None, tag_schemes.WORD_PIECES)
    labelled = options.labels and layout.tag is not None
    return grouped(_sentences(file, layout, options), labelled, options, notes)


def grouped(
    sentences: Iterable[Example | None], labelled: bool, options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    """A None starts a document. Until the first, each sentence is one."""

    def document(examples: list[Example]) -> Document:
        made = from_words(examples, Status.CONFIRMED if labelled else Status.UNSEEN)
        return offsets.flat_unless_nested(made, options, notes)

    group: list[Example] | None = None
    for example in sentences:
        if example is None:
            if group:
                yield document(group)
            group = []
        elif group is None:
            yield document([example])
        else:
            group.append(example)
    if group:
        yield document(group)


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """A column of tags for each depth. How many that makes is known only at the end."""
    depth = 1
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as waiting:
        for document in documents:
            for example in map(document.example_of, document.sentences):
                tags = [
                    tag_schemes.to_iob2(len(example.words), own) for own in layers(example.mentions)
                ]
                rows = map("\t".join, zip(example.words, *tags, strict=True))
                waiting.write("\n".join(rows) + "\n\n")
                depth = max(depth, len(tags))
        waiting.seek(0)
        if depth == 1:
            shutil.copyfileobj(waiting, stream)
        for row in waiting:
            missing = 0 if row == "\n" else depth - row.count("\t")
            stream.write(row[:-1] + "\tO" * missing + "\n")


def _sentences(file: File, layout: Layout, options: ReadOptions) -> Iterator[Example | None]:
    """Each sentence, and None for each document marker."""
    columns = [layout.tag, *layout.inner] if options.labels and layout.tag is not None else []
    normalised = cache(tag_schemes.normaliser(layout.sample))
    words: list[str] = []
    tags: list[list[str]] = [[] for _ in columns]
    for number, line, cells in _rows(file, layout, options):
        is_break = (
            len(cells) == layout.width > 1 and set(cells) <= {"", "O"} and not cells[layout.word]
        )
        if not cells or is_break or DOCUMENT_MARKER in cells:
            if words:
                mentions = dict.fromkeys(m for own in tags for m in tag_schemes.to_mentions(own))
                yield Example(tuple(words), tuple(sorted(mentions, key=outer_first)))
            if DOCUMENT_MARKER in cells:
                yield None
            words, tags = [], [[] for _ in columns]
        elif (line[0] == "#" and layout.is_comment(line, cells)) or layout.is_range(cells):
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
            for column, own in zip(columns, tags, strict=True):
                tag = normalised(cells[column])
                own.append(tag if tag == "O" else _checked(tag, options, file.name, number))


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
