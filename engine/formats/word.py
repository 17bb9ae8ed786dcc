"""Word-processor files: DOCX, ODT and RTF. Each library is imported only when it is needed."""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import groupby
from typing import Any

from spanseed.engine.errors import InputError
from spanseed.engine.formats import plain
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
# Adobe's Symbol encoding, in which Word's Insert Symbol stores Greek letters and signs.
_SYMBOLS = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?", 0x20)),
    **dict(enumerate("≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x40)),
    **dict(enumerate("‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xC0)),
    **dict(enumerate("◊⟨®©™∑", 0xE0)),
    0xF1: "⟩",
    0xF2: "∫",
}
_SYMBOL_FONT = {code + plane: sign for code, sign in _SYMBOLS.items() for plane in (0, 0xF000)}
_RTF_SYMBOL = re.compile(
    r'\{\\field\s*\{\\\*\\fldinst\s*\{?[^{}]*?SYMBOL (\d{2,3}) \\\\f "Symbol"'
    r"[^{}]*\}?\}\s*\{\\fldrslt[^{}]*\}\}"
)


def read_docx(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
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


def read_odt(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    from odf import opendocument, teletype

    def paragraphs(node: Any) -> Iterator[str]:
        for child in node.childNodes:
            if (name := getattr(child, "qname", ("", ""))[1]) in ("p", "h"):
                yield teletype.extractText(child)
            elif name != "tracked-changes":
                yield from paragraphs(child)

    # odfpy prints a part that it cannot parse.
    with unpacking(file, "OpenDocument") as stream, redirect_stdout(io.StringIO()):
        text = "\n\n".join(filter(str.strip, paragraphs(opendocument.load(stream).text)))
    yield plain.whole(file, text, options)


def read_rtf(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    source = file.text("latin-1")  # the format names its own code page
    if not source.lstrip().startswith("{\\rtf"):
        raise InputError(file.name, None, "is no RTF file")
    source = _RTF_SYMBOL.sub(
        lambda field: f"{{\\uc0\\u{ord(_SYMBOLS.get(int(field[1]), '?'))} }}", source
    )
    try:
        text = rtf_to_text(source).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except Exception as error:  # it has no class for its errors
        raise InputError(file.name, None, "is damaged; save it as .docx") from error
    # Word writes the Symbol font's signs as private characters.
    text = text.translate({code: sign for code, sign in _SYMBOL_FONT.items() if code >= 0xF000})
    yield plain.whole(file, text.replace("\n", "\n\n"), options)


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
    return "".join(parts)
