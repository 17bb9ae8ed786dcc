"""PubTator: a title line, an abstract line, and a line for each mention, with its concept."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, TextIO

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import offsets
from spanseed.engine.formats.columns import own_id
from spanseed.engine.formats.offsets import Claim
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Span, Status
from spanseed.engine.text.documents import from_text

_TEXT = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_MENTION = re.compile(r"[^\t]+\t(\d{1,15})\t(\d{1,15})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
_OWNER = re.compile(r"[^|\t]*")
_LINE_BREAK = re.compile(r"[\t\n-\r\x1c-\x1e\x85\u2028\u2029]")
_NO_CONCEPT = ("", "-", "-1")


def recognises(head: str) -> bool:
    return bool(re.match(r"\s*[^|\t\n]+\|t\|.*\n[^|\t\n]+(\|a\||\t\d+\t)", head))


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    lines = ((n, line.rstrip("\r\n")) for n, line in enumerate(file.lines(options.encoding), 1))
    filled = ((number, line) for number, line in lines if line.strip())
    if not any(map(_MENTION.match, file.lines(options.encoding))):  # as it is sent to be tagged
        options = replace(options, labels=False)
    for name, own in groupby(filled, key=lambda pair: _OWNER.findall(pair[1])[0]):
        try:
            yield _document(name, own, file.name, options, notes)
        except SpanseedError as error:
            raise InputError(*(notes.at or (file.name, None)), str(error)) from None


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """The first sentence is the title, if one space follows it. Line breaks become spaces."""
    for number, document in enumerate(documents, start=1):
        name = re.sub(r"[|\s]+", "_", own_id(document.columns) or str(number))
        if document.excerpt_start is not None:
            name += f"_{document.excerpt_start}"
        text = _LINE_BREAK.sub(" ", document.text)
        ends = (s.end for s in document.sentences if text[s.end : s.end + 1] == " ")
        cut = next(ends, len(text))
        stream.write(f"{name}|t|{text[:cut]}\n{name}|a|{text[cut + 1 :]}\n")
        for span in document.spans:
            cells = (
                span.start,
                span.end,
                text[span.start : span.end],
                span.label,
                span.concept or "-",
            )
            stream.write("\t".join([name, *(_LINE_BREAK.sub(" ", str(c)) for c in cells)]) + "\n")
        stream.write("\n")


def _document(
    name: str, lines: Iterable[tuple[int, str]], source: str, options: ReadOptions, notes: Notes
) -> Document:
    parts, claims = [], []
    for number, line in lines:
        notes.at = (source, number)
        if found := _TEXT.fullmatch(line):
            parts.append(found[3])
        elif found := _MENTION.fullmatch(line):
            concept = None if (code := (found[5] or "").strip()) in _NO_CONCEPT else code
            claims.append(
                Claim(Span(int(found[1]), int(found[2]), found[4], None, concept), found[3])
            )
        elif line.count("\t") >= 3:
            notes.add("Relations, skipped")
        else:
            raise SpanseedError("expected ID|t|title, ID|a|abstract, or a mention parted by tabs")
    text, trimmed = (" ".join(filter(None, own)) for own in (parts, map(str.rstrip, parts)))
    if _misquoted(trimmed, claims) < _misquoted(text, claims):
        text = trimmed  # the offsets may not count spaces that an editor left at a line's end
    columns: dict[str, Any] = {"id": name}
    spans = offsets.resolved(text, claims, options.offsets, "codepoints") if options.labels else []
    kept = offsets.without_overlaps(text, spans, columns, options, notes)
    status = Status.CONFIRMED if options.labels else Status.UNSEEN
    return replace(from_text(text, kept, status, options.language), columns=columns)


def _misquoted(text: str, claims: Iterable[Claim]) -> int:
    return sum(text[span.start : span.end] != quote for span, quote in claims)
