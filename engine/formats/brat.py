"""brat's standoff: `x.ann` marks the spans in `x.txt`."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, pairwise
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
_ENTITY = re.compile(rf"(T\S*)\s+([^\t]+?)\s+({_PAIR}(?: *; *{_PAIR})*)(?:\s+(.*))?", re.S | re.I)
_OTHER_KIND = re.compile(r"([REAMN#]\S*|\*)\s", re.I)
_NORMALISATION = re.compile(r"N\S*\s+\S+\s+(T\S*)\s+(\S+)")
_TRUE_NAME = re.compile(r"#\S*\s+AnnotatorNotes\s+(T\S*)\ttype: (.+)")
_OUR_DATABASE = "Concept"
_LINE_PART = re.compile(r"\S(?:[^\r\n]*\S)?")


class _Entity(NamedTuple):
    line: int
    parts: list[Span]
    quote: str | None

    @property
    def claim(self) -> Claim:
        return Claim(replace(self.parts[0], end=self.parts[-1].end), self.quote)


class _Names(dict[str, str]):
    """Types' names as brat stores them. It would rewrite any other in `annotation.conf`."""

    def __missing__(self, label: str) -> str:
        names = (_stored(label) + (f"_{n}" if n > 1 else "") for n in count(1))
        return self.setdefault(label, next(name for name in names if name not in self.values()))


def _stored(label: str) -> str:
    plain = unicodedata.normalize("NFKD", tag_name(label)).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_-]", "_", plain) or "Type"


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
    try:
        kept = offsets.without_overlaps(text, spans, columns, options, notes)
    except SpanseedError as error:
        raise InputError(file.name, None, str(error)) from None
    status = Status.CONFIRMED if options.labels else Status.UNSEEN
    yield replace(from_text(text, kept, status, options.language), columns=columns)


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
    lines = list(map(str.strip, file.lines(options.encoding)))
    references = filter(None, map(_NORMALISATION.match, lines))
    concepts = {found[1]: found[2].removeprefix(f"{_OUR_DATABASE}:") for found in references}
    true_names = {found[1]: found[2] for found in filter(None, map(_TRUE_NAME.match, lines))}
    for number, line in enumerate(lines, start=1):
        notes.at = (file.name, number)
        if found := _ENTITY.fullmatch(line):
            name, label, pairs, quote = found.groups()
            if name in true_names and label.startswith(_stored(true_names[name])):
                label = true_names[name]  # unless somebody has changed its type in brat
            parts = [Span(*pair, label, None, concepts.get(name)) for pair in sorted(_pairs(pairs))]
            yield _Entity(number, parts, quote)
        elif _OTHER_KIND.match(f"{line} "):
            notes.add(
                "Relations, events, attributes and notes, skipped",
                not (_NORMALISATION.match(line) or _TRUE_NAME.match(line)),
            )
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
    names = _Names()
    for number, document in enumerate(documents, start=1):
        own = re.sub(r"[^A-Za-z0-9_-]+", "-", PurePosixPath(document.source).stem)[:60]
        stem = f"{number:06}-{own}".rstrip("-")
        put(f"{stem}.txt", document.text.encode())
        put(f"{stem}.ann", "".join(_lines(document, 0, 1, names)).encode())
    sections = [
        "[entities]",
        *sorted(names.values()),
        "[relations]",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",  # or nesting shows as an error
        "[events]",
        "[attributes]",
        "",
    ]
    put("annotation.conf", "\n".join(sections).encode())


def _write_joined(documents: Iterable[Document], path: Path) -> None:
    with path.open("wb") as marks, path.with_suffix(".txt").open("wb") as texts:
        origin, first, names = 0, 1, _Names()
        for document in documents:
            gap = "\n\n" if origin else ""
            texts.write((gap + document.text).encode())
            marks.write("".join(_lines(document, origin + len(gap), first, names)).encode())
            origin, first = origin + len(gap) + len(document.text), first + len(document.spans)


def _lines(document: Document, origin: int, first: int, names: _Names) -> Iterator[str]:
    for number, span in enumerate(document.spans, start=first):
        parts = list(_LINE_PART.finditer(document.text, span.start, span.end))
        pairs = ";".join(f"{origin + part.start()} {origin + part.end()}" for part in parts)
        yield f"T{number}\t{names[span.label]} {pairs}\t{' '.join(p[0] for p in parts)}\n"
        if names[span.label] != tag_name(span.label):
            yield f"#{number}\tAnnotatorNotes T{number}\ttype: {' '.join(span.label.split())}\n"
        if span.concept:
            # brat wants a database's name before the id.
            code = "_".join(span.concept.split())
            reference = code if ":" in code else f"{_OUR_DATABASE}:{code}"
            yield f"N{number}\tReference T{number} {reference}\t{parts[0][0]}\n"
