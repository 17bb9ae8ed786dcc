"""Rich Text Format. striprtf reads it, but not its notes, symbols, superscripts or deletions."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spanseed.engine.errors import InputError
from spanseed.engine.formats import plain, superscripts, symbol_font
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_SYMBOL_FIELD = re.compile(
    r'\{\\field\s*\{\\\*\\fldinst\s*+\{?[^{}]{0,200}?SYMBOL (\d{2,3}) \\\\f "Symbol"'
    r"[^{}]{0,200}\}?\}\s*\{\\fldrslt[^{}]*\}\}"
)
_SYMBOL_FONT = re.compile(r"(\\f\d{1,6})\b(?:[^{};]|\{[^{}]{0,40}\}){0,200}?\bSymbol\s*[;{]")
_TOKEN = re.compile(
    r"(?P<unicode>\\u-?\d+ ?(?:\\'\w\w|\?)?)|\\'(?P<hex>[0-9a-fA-F]{2})|(?P<text>[^\\{}]+)"
    r"|(?P<word>\\[a-zA-Z]+-?\d{0,10}) ?|\\.|.",
    re.DOTALL,
)


class _Style(NamedTuple):
    is_symbol: bool = False
    is_raised: bool = False
    is_deleted: bool = False
    is_font_table: bool = False


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The body, then the footnotes and endnotes."""
    from striprtf.striprtf import rtf_to_text

    source = file.text("latin-1")  # the format names its own code page
    if not source.lstrip().startswith("{\\rtf"):
        raise InputError(file.name, None, "is no RTF file")
    source = _SYMBOL_FIELD.sub(lambda field: _sign(int(field[1])), source)
    source = _with_notes_last(_document(_as_shown(source), notes))
    try:
        text = rtf_to_text(source).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except Exception as error:  # it has no class for its errors
        raise InputError(file.name, None, "is damaged; save it as .docx") from error
    yield plain.whole(file, text.translate(symbol_font.PRIVATE).replace("\n", "\n\n"), options)


def _as_shown(source: str) -> Iterator[str]:
    """Without deleted text, and with Symbol letters and raised numbers as the signs they show."""
    fonts, styles = set(_SYMBOL_FONT.findall(source)), [_Style()]
    for token in _tokens(source):
        style, piece = styles[-1], token[0]
        if piece == "{":
            styles.append(style)
        elif piece == "}" and styles[1:]:
            styles.pop()
        elif style.is_font_table:
            piece = _font_entry(token["word"] or "")
        elif token["word"] == r"\field":
            piece = "{}"  # or striprtf would write a link's address into the text
        elif token["word"]:
            styles[-1] = _after(token["word"], style, fonts)
        elif style.is_deleted and token.lastgroup:
            piece = ""
        elif style.is_symbol and token["hex"]:
            piece = _sign(int(token["hex"], 16))
        elif style.is_symbol and token["text"]:
            piece = "".join(_sign(ord(letter)) for letter in piece if letter >= " ")
        elif style.is_raised and token["text"]:
            piece = _raised(piece)
        yield piece


def _tokens(source: str) -> Iterator[re.Match[str]]:
    """Without binary data, whose bytes can look like braces."""
    start = 0
    while token := _TOKEN.match(source, start):
        start = token.end()
        if (size := (token["word"] or "").removeprefix(r"\bin")).isdigit():
            start += int(size)
        elif token[0] != "\\":  # the last of a file that is cut short
            yield token


def _document(pieces: Iterator[str], notes: Notes) -> Iterator[str]:
    """What lies within the outermost braces, with every group closed."""
    depth = 0
    for piece in pieces:
        if piece == "}" and depth == 1:
            if any(map(str.isalnum, "".join(pieces))):
                notes.add("RTF files with more after their closing brace, read only up to it")
            return
        if depth:
            yield piece
        depth += (piece == "{") - (piece == "}")
    notes.add("RTF files that seem to be cut short, read as far as they go")
    yield from "}" * (depth - 1)


def _with_notes_last(pieces: Iterable[str]) -> str:
    """A note lies in the middle of its sentence. An endnote is a footnote with a flag."""
    body, notes, depth = [], [], 0  # of the groups that are open in a note
    for piece in pieces:
        if depth:
            depth += (piece == "{") - (piece == "}")
            notes.append(piece)
            if not depth:
                body.append(piece)
        elif piece.rstrip() == r"\footnote":
            notes.append(r"\par{")
            depth = 1
        else:
            body.append(piece)
    return "".join(["{", *body, *notes, "}"])


def _font_entry(word: str) -> str:
    """Only a font's number and character set, a font a line: striprtf is slow on longer lines."""
    if word.removeprefix(r"\fcharset").isdigit():
        return f"{word} font;"
    return f"\n{word} " if word.removeprefix(r"\f").isdigit() else ""


def _after(word: str, style: _Style, symbol_fonts: set[str]) -> _Style:
    if word == r"\fonttbl":
        return _Style(is_font_table=True)
    if word in (r"\deleted", r"\deleted0"):
        return style._replace(is_deleted=word == r"\deleted")
    if word in (r"\super", r"\super0", r"\sub", r"\nosupersub"):
        return style._replace(is_raised=word == r"\super")
    if word[1] == "f" and word[2:].isdigit():
        return style._replace(is_symbol=word in symbol_fonts)
    return _Style() if word == r"\plain" else style


def _raised(text: str) -> str:
    pairs = zip(text, superscripts.raised(text), strict=True)
    return "".join(old if new == old else _escaped(new) for old, new in pairs)


def _sign(code: int) -> str:
    return _escaped(symbol_font.SIGNS.get(code, "?"))


def _escaped(letter: str) -> str:
    return f"{{\\uc0\\u{ord(letter)} }}"
