"""Word's DOCX."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from spanseed.engine.formats import plain, superscripts, symbol_font
from spanseed.engine.formats.office import unpacking
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_SHOWN = (
    "[not(ancestor::*[local-name()='Fallback' or local-name()='moveFrom' or local-name()='del'])]"
)
# Every run of text or of a formula, with all changes accepted. A text box is stored twice.
_SHOWN_RUNS = (
    ".//*[local-name()='r' and (namespace-uri()=namespace-uri(/*)"
    " or contains(namespace-uri(), 'math'))]" + _SHOWN
)
_SYMBOL_FONT = symbol_font.SIGNS | symbol_font.PRIVATE


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The body with its tables and text boxes, then the footnotes and endnotes."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn

    with unpacking(file, "Word") as stream:
        opened = docx.Document(stream)
        kinds = ("/footnotes", "/endnotes")
        links = [link for link in opened.part.rels.values() if link.reltype.endswith(kinds)]
        roots = [opened.element, *(parse_xml(link.target_part.blob) for link in links)]
        runs = (run for root in roots for run in root.xpath(_SHOWN_RUNS))
        grouped = groupby(runs, key=lambda run: next(run.iterancestors(qn("w:p")), None))
        paragraphs = ["".join(_run_text(run, notes) for run in own) for _, own in grouped]
    yield plain.whole(file, "\n\n".join(filter(str.strip, paragraphs)), options)


def _run_text(run: Any, notes: Notes) -> str:
    from docx.oxml.ns import qn

    fonts = run.find(f"{qn('w:rPr')}/{qn('w:rFonts')}")
    is_symbol = fonts is not None and fonts.get(qn("w:ascii")) == "Symbol"
    parts = []
    for part in run:
        if part.tag == qn("w:sym"):
            code, font = int(part.get(qn("w:char")), 16), part.get(qn("w:font"))
            is_private = code >> 8 == 0xF0
            sign = _SYMBOL_FONT.get(code) if font == "Symbol" else None if is_private else chr(code)
            notes.add("Pictures from a symbol font, read as \ufffd", sign is None)
            parts.append(sign or "\ufffd")
        elif part.tag in (qn("w:t"), qn("m:t")):
            parts.append((part.text or "").translate(_SYMBOL_FONT if is_symbol else {}))
        elif part.tag in map(qn, ("w:br", "w:cr", "w:noBreakHyphen", "w:ptab", "w:tab")):
            parts.append(str(part))
    height = run.find(f"{qn('w:rPr')}/{qn('w:vertAlign')}")
    is_raised = height is not None and height.get(qn("w:val")) == "superscript"
    return superscripts.raised("".join(parts)) if is_raised else "".join(parts)
