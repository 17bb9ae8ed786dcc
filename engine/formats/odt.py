"""OpenDocument text, as LibreOffice writes it."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from spanseed.engine.formats import plain, symbol_font
from spanseed.engine.formats.office import unpacking
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The body, then the footnotes and endnotes. Comments are left out."""
    from odf import office, opendocument, text

    # odfpy prints a part that it cannot parse.
    with unpacking(file, "OpenDocument") as stream, redirect_stdout(io.StringIO()):
        body = opendocument.load(stream).text
        comments, footnotes = map(body.getElementsByType, (office.Annotation, text.Note))
        notes.add("Comments, skipped", len(comments))
        for aside in [*comments, *footnotes]:  # each lies in the middle of a sentence
            aside.parentNode.removeChild(aside)
        paragraphs = [own for root in [body, *footnotes] for own in _paragraphs(root)]
    whole = "\n\n".join(filter(str.strip, paragraphs))
    yield plain.whole(file, whole.translate(symbol_font.PRIVATE), options)


def _paragraphs(node: Any) -> Iterator[str]:
    from odf import teletype

    for child in node.childNodes:
        if (name := getattr(child, "qname", ("", ""))[1]) in ("p", "h"):
            yield teletype.extractText(child)
        elif name != "tracked-changes":
            yield from _paragraphs(child)
