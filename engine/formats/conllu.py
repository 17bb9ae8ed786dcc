"""CoNLL-U, with entity tags in the column MISC, or with none."""

import re
from collections.abc import Iterator

from spanseed.engine.errors import InputError
from spanseed.engine.formats import conll
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example
from spanseed.engine.text import tag_schemes

_WIDTH = 10
_ID = re.compile(r"\d+([-.]\d+)?")
_TAG_KEYS = ("ner", "ne", "name", "entity", "ent", "bio", "iob", "nertag", "ner_tag", "label", "")


def recognises(head: str) -> bool:
    """Unless a column other than MISC has the tags, which makes it ordinary CoNLL."""
    rows = [line.split("\t") for line in head.splitlines()[:-1] if line.strip() and line[0] != "#"]
    is_shaped = all(len(row) == _WIDTH and _ID.fullmatch(row[0]) for row in rows)
    return bool(rows) and is_shaped and not any(c[:2] == "B-" for row in rows for c in row[3:-1])


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    keys = _tag_keys(file, options) if options.labels else set()
    if options.labels and options.tags and not keys:
        raise InputError(file.name, None, f"no word has “{options.tags}” in its last column")
    labelled = bool(keys)

    def sentences() -> Iterator[Example | None]:
        words, tags = [], []
        for number, cells in _rows(file, options):
            if len(cells) == _WIDTH:
                tag = next((value for key, value in _pairs(cells[-1]) if key in keys), "")
                if "(" in tag or ")" in tag:
                    cause = "its entities are in brackets, which are not read; see --tags none"
                    raise InputError(file.name, number, cause)
                words.append(cells[1].strip() or "_")
                tags.append(tag or "O")
            elif not cells and words:
                yield Example(tuple(words), tag_schemes.to_mentions(tags))
                words, tags = [], []
            elif cells and cells[0].startswith("# newdoc"):
                yield None

    return conll.grouped(sentences(), labelled, options, notes)


def _rows(file: File, options: ReadOptions) -> Iterator[tuple[int, list[str]]]:
    """A comment is one cell. Multiword tokens and empty nodes are left out."""
    for number, line in enumerate(file.lines(options.encoding), start=1):
        cells = line.rstrip("\r\n").split("\t") if line.strip() else []
        if line.startswith("#"):
            yield number, [line]
        elif cells and (len(cells) != _WIDTH or not _ID.fullmatch(cells[0])):
            raise InputError(file.name, number, "expected CoNLL-U’s ten columns, parted by tabs")
        elif not cells or cells[0].isdigit():
            yield number, cells
    yield 0, []


def _tag_keys(file: File, options: ReadOptions) -> set[str]:
    """The chosen one; or the usual ones, and any other that has a tag with B-."""
    pairs = (p for _, cells in _rows(file, options) if cells[1:] for p in _pairs(cells[-1]))
    if options.tags:
        return {key for key, _ in pairs if key == options.tags.casefold()}
    return {key for key, value in pairs if key in _TAG_KEYS or (value[:2] == "B-" and value[2:])}


def _pairs(misc: str) -> Iterator[tuple[str, str]]:
    """A tag may also stand by itself, with no key."""
    for key, _, value in (part.rpartition("=") for part in misc.strip().split("|")):
        if key or value == "O" or tag_schemes.has_prefix(value):
            yield key.casefold(), value
