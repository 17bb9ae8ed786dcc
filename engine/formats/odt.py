"""OpenDocument text, as LibreOffice writes it."""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from spanseed.engine.formats import plain, superscripts, symbol_font
from spanseed.engine.formats.office import unpacking
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The body, then the text boxes and notes. Comments are left out."""
    from odf import draw, office, opendocument, text

    # odfpy prints a part that it cannot parse.
    with unpacking(file, "OpenDocument") as stream, redirect_stdout(io.StringIO()):
        opened = opendocument.load(stream)
        body, kinds = opened.text, (office.Annotation, draw.TextBox, text.Note)
        _apply_styles(opened)
        comments, boxes, footnotes = map(body.getElementsByType, kinds)
        notes.add("Comments, skipped", len(comments))
        for aside in [*comments, *boxes, *footnotes]:  # each lies in the middle of a sentence
            aside.parentNode.removeChild(aside)
        paragraphs = [own for root in [body, *boxes, *footnotes] for own in _paragraphs(root)]
    whole = "\n\n".join(filter(str.strip, paragraphs))
    yield plain.whole(file, whole.translate(symbol_font.PRIVATE), options)


def _apply_styles(opened: Any) -> None:
    """Those that change what a character means: the Symbol font, and superscripts."""
    from odf import style, text

    looks = {
        one.parentNode.getAttribute("name"): one
        for one in opened.automaticstyles.getElementsByType(style.TextProperties)
        if one.parentNode.qname[1] == "style"
    }
    for span in opened.text.getElementsByType(text.Span):
        look = looks.get(span.getAttribute("stylename"))
        if look is None:
            continue
        for node in span.childNodes:
            if node.nodeType == node.TEXT_NODE:
                if re.fullmatch(r"Symbol\d*", look.getAttribute("fontname") or ""):
                    node.data = node.data.translate(symbol_font.SIGNS)
                if re.match("super|[1-9]", look.getAttribute("textposition") or ""):
                    node.data = superscripts.raised(node.data)


def _paragraphs(node: Any) -> Iterator[str]:
    from odf import teletype

    for child in node.childNodes:
        if (name := getattr(child, "qname", ("", ""))[1]) in ("p", "h"):
            yield teletype.extractText(child)
        elif name != "tracked-changes":
            yield from _paragraphs(child)
