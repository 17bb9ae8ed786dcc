"""brat's standoff: `x.ann` marks the spans in `x.txt`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import bundles, offsets
from spanseed.engine.formats.offsets import Claim, Counting
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Span, Status
from spanseed.engine.text.documents import checked_spans, from_text
from spanseed.engine.text.tag_schemes import tag_name

_PAIR = r"\d{1,15} +\d{1,15}"
_ENTITY = re.compile(rf"T\S*\s+([^\t]+?)\s+({_PAIR}(?: *; *{_PAIR})*)(?:\s+(.*))?", re.S | re.I)
_OTHER_KIND = re.compile(r"([REAMN#]\S*|\*)\s", re.I)
_LINE_PART = re.compile(r"\S(?:[^\r\n]*\S)?")


class _Entity(NamedTuple):
    line: int
    parts: list[Span]
    quote: str | None

    @property
    def claim(self) -> Claim:
        return Claim(replace(self.parts[0], end=self.parts[-1].end), self.quote)


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    companion = file.companion or bundles.with_companions([file])[0].companion
    if companion is None:
        raise InputError(file.name, None, "needs its text beside it, in a .txt of the same name")
    text, spans = companion.text(options.encoding), list[Span]()
    columns: dict[str, Any] = {"file": companion.source}
    entities = list(_entities(file, options, notes)) if options.labels else []
    ways = offsets.countings(text, [entity.claim for entity in entities], options.offsets)
    for entity in entities:
        notes.at = (file.name, entity.line)
        try:
            spans += _spans(entity, text, ways, columns, notes)
        except SpanseedError as error:
            raise InputError(*notes.at, str(error)) from None
    notes.at = (file.name, None)
    kept = offsets.without_overlaps(text, spans, columns, notes)
    status = Status.CONFIRMED if options.labels else Status.UNSEEN
    yield replace(from_text(text, kept, status), columns=columns)


def write(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    """To a .ann and its .txt with all the text, or else to a .zip or folder of such pairs."""
    if path.suffix.lower() == ".ann":
        _write_joined(documents, path)
    elif path.suffix.lower() == ".zip":
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            _write_pairs(documents, archive.writestr)
    else:
        path.mkdir()
        _write_pairs(documents, lambda name, data: (path / name).write_bytes(data))


def _entities(file: File, options: ReadOptions, notes: Notes) -> Iterator[_Entity]:
    for number, line in enumerate(map(str.strip, file.lines(options.encoding)), start=1):
        notes.at = (file.name, number)
        if found := _ENTITY.fullmatch(line):
            label, pairs, quote = found.groups()
            yield _Entity(number, [Span(*pair, label) for pair in sorted(_pairs(pairs))], quote)
        elif _OTHER_KIND.match(f"{line} "):
            notes.add("Relations, events, attributes and notes, skipped")
        elif line:
            raise InputError(*notes.at, "expected a line such as: T1<TAB>Drug 5 12<TAB>aspirin")


def _spans(
    entity: _Entity, text: str, ways: list[Counting], columns: dict[str, Any], notes: Notes
) -> list[Span]:
    parts = list(map(ways[0], entity.parts))
    # brat cuts a span at every line break. That is still one mention.
    if all(not text[a.end : b.start].strip() for a, b in pairwise(parts)):
        return checked_spans(text, [offsets.quoted(text, entity.claim, ways)])
    notes.add(f"Spans with gaps in them, kept only in the column {offsets.LEFT_OUT}")
    offsets.leave_out(columns, text, parts)
    return []


def _pairs(written: str) -> Iterator[tuple[int, int]]:
    return ((int(start), int(end)) for start, end in map(str.split, written.split(";")))


def _write_pairs(documents: Iterable[Document], put: Callable[[str, bytes], object]) -> None:
    names: set[str] = set()
    for number, document in enumerate(documents, start=1):
        own = re.sub(r"[^A-Za-z0-9_-]+", "-", PurePosixPath(document.source).stem)[:60]
        stem = f"{number:06}-{own}".rstrip("-")
        names.update(tag_name(span.label) for span in document.spans)
        put(f"{stem}.txt", document.text.encode())
        put(f"{stem}.ann", "".join(_lines(document, 0, 1)).encode())
    sections = ["[entities]", *sorted(names), "[relations]", "[events]", "[attributes]", ""]
    put("annotation.conf", "\n".join(sections).encode())


def _write_joined(documents: Iterable[Document], path: Path) -> None:
    with path.open("wb") as marks, path.with_suffix(".txt").open("wb") as texts:
        origin, first = 0, 1
        for document in documents:
            gap = "\n\n" * bool(origin)
            texts.write((gap + document.text).encode())
            marks.write("".join(_lines(document, origin + len(gap), first)).encode())
            origin, first = origin + len(gap) + len(document.text), first + len(document.spans)


def _lines(document: Document, origin: int, first: int) -> Iterator[str]:
    for number, span in enumerate(document.spans, start=first):
        parts = list(_LINE_PART.finditer(document.text, span.start, span.end))
        pairs = ";".join(f"{origin + part.start()} {origin + part.end()}" for part in parts)
        yield f"T{number}\t{tag_name(span.label)} {pairs}\t{' '.join(p[0] for p in parts)}\n"
