"""CoNLL-U, with entity tags in the column MISC, or with none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from spanseed.engine.errors import InputError
from spanseed.engine.formats import conll
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example
from spanseed.engine.text import tag_schemes

_WIDTH, _MOST_PARTS = 10, 10
_ID = re.compile(r"\d{1,9}([-.]\d{1,9})?")
_NUMBERED = re.compile(r"\w+_\d+")
_TAG_KEYS = frozenset(
    {"ner", "ne", "name", "entity", "ent", "bio", "iob", "nertag", "ner_tag", "label", ""}
    | {"enttype", "ent_type", "entitytype"}
)


def recognises(head: str) -> bool:
    """Unless a column other than MISC has the tags, which makes it ordinary CoNLL."""
    rows = [line.split("\t") for line in head.splitlines()[:-1] if line.strip() and line[0] != "#"]
    is_shaped = all(len(row) == _WIDTH and _ID.fullmatch(row[0]) for row in rows)
    return bool(rows) and is_shaped and not any(c[:2] == "B-" for row in rows for c in row[3:-1])


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    seen = _tags_by_key(file, options) if options.labels else {}
    if options.labels and options.tags and not seen:
        raise InputError(file.name, None, f"no word has “{options.tags}” in its last column")
    sample = set().union(*seen.values()) - {"O"}
    if tag_schemes.mark_word_pieces(sample):
        raise InputError(file.name, None, tag_schemes.WORD_PIECES)
    are_numbered = all(map(_NUMBERED.fullmatch, sample))
    if are_numbered and len({tag.rpartition("_")[0] for tag in sample}) < len(sample):
        notes.add(f"Tags such as {min(sample)} whose number was left out of the type", len(sample))
    normalised = tag_schemes.normaliser(sample)

    def sentences() -> Iterator[Example | None]:
        words, tags, lent = list[str](), list[str](), dict[str, str]()
        for number, cells in _rows(file, options):
            if len(cells) == _WIDTH:
                tag = next((value for key, value in _pairs(cells[-1]) if key in seen), "")
                if "(" in tag or ")" in tag:
                    cause = "its entities are in brackets, which are not read; see --tags none"
                    raise InputError(file.name, number, cause)
                if "-" in cells[0]:
                    lent = _for_parts(cells[0], normalised(tag))
                else:
                    words.append(cells[1].strip() or "_")
                    tags.append(normalised(tag) or lent.get(cells[0]) or "O")
            elif not cells and words:
                own = _without_numbers(tags) if are_numbered else tags
                yield Example(tuple(words), tag_schemes.to_mentions(own))
                words, tags, lent = [], [], {}
            elif cells and cells[0].startswith("# newdoc"):
                yield None

    return conll.grouped(sentences(), bool(seen), options, notes)


def _for_parts(ids: str, tag: str) -> dict[str, str]:
    """A multiword token's tag, by the ids of its words."""
    first, last = map(int, ids.split("-"))
    inside = f"I-{tag[2:]}" if tag_schemes.has_prefix(tag) else tag
    parts = range(first, min(last, first + _MOST_PARTS) + 1)
    return {str(number): tag if number == first else inside for number in parts}


def _without_numbers(tags: list[str]) -> list[str]:
    """From PER_1 PER_1 PER_2, where each mention has its number."""
    return [
        "O" if tag == "O" else f"{'I' if tag == before else 'B'}-{tag.rpartition('_')[0]}"
        for before, tag in pairwise(["O", *tags])
    ]


def _rows(file: File, options: ReadOptions) -> Iterator[tuple[int, list[str]]]:
    """A comment is one cell. Empty nodes are left out."""
    for number, line in enumerate(file.lines(options.encoding), start=1):
        cells = line.rstrip("\r\n").split("\t") if line.strip() else []
        if line.startswith("#"):
            yield number, [line]
        elif cells and (len(cells) != _WIDTH or not _ID.fullmatch(cells[0])):
            raise InputError(file.name, number, "expected CoNLL-U’s ten columns, parted by tabs")
        elif not cells or "." not in cells[0]:
            yield number, cells
    yield 0, []


def _tags_by_key(file: File, options: ReadOptions) -> dict[str, set[str]]:
    """Of the chosen key; or of the usual ones, and any other whose values are entity tags."""
    found = defaultdict(set)
    for _, cells in _rows(file, options):
        for key, value in _pairs(cells[-1]) if cells[1:] else ():
            found[key].add(value)
    if options.tags:
        return {key: tags for key, tags in found.items() if key == options.tags.casefold()}
    return {key: tags for key, tags in found.items() if key in _TAG_KEYS or _mark_entities(tags)}


def _mark_entities(tags: set[str]) -> bool:
    are_tags = all(map(tag_schemes.is_tag, tags)) and any(map(tag_schemes.has_prefix, tags))
    return are_tags and not tag_schemes.are_syntax(tags)


def _pairs(misc: str) -> Iterator[tuple[str, str]]:
    """A tag may also stand by itself, with no key."""
    for key, _, value in (part.rpartition("=") for part in misc.strip().split("|")):
        if key or value == "O" or tag_schemes.has_prefix(value):
            yield key.casefold(), value
