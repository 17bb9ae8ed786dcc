"""PDFs that hold text. Scanned pages hold only pictures of it."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import plain
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, TOO_LONG, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and each tab has a thread
# PDFium has two marks for a hyphen at the end of a line.
_BROKEN_WORD = re.compile(r"(?<![^\W_])([^\W_]*+)[\x02\ufffe](?=([^\W_]*))")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_BEFORE_A_HYPHEN = frozenset(
    {"co", "non", "self", "well", "cross", "double", "long", "short", "half"}
    | {"alpha", "beta", "gamma"}
)
_AFTER_A_HYPHEN = frozenset(
    {"induced", "related", "associated", "based", "dependent", "mediated", "specific", "free"}
    | {"like", "term", "up", "old", "controlled", "resistant", "treated", "threatening"}
)


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    with _ONE_AT_A_TIME:
        pages = list(_pages(file))
    if not any(map(str.strip, pages)):
        raise NoTextError(file.name, None, "holds no text; a scan needs text recognition first")
    notes.add("PDF pages without text, perhaps scans", sum(not page.strip() for page in pages))
    yield plain.whole(file, _mended("\n".join(pages).replace("\r\n", "\n"), notes), options)


def _mended(text: str, notes: Notes) -> str:
    """A hyphen at a line's end broke a word, or is part of it. The rest of the text may say."""
    whole = {word.casefold() for word in _WORD.findall(_BROKEN_WORD.sub("_", text))}
    pairs = {pair for word in whole for pair in pairwise(word.split("-"))}

    def mended(found: re.Match[str]) -> str:
        before, after = found.groups()
        left, right = before.casefold(), after.casefold()
        if (left, right) in pairs or left + right in whole:
            return before + ("-" if (left, right) in pairs else "")
        is_plain = (before[1:] + after).islower() or (before + after).isupper()
        is_compound = left in _BEFORE_A_HYPHEN or right in _AFTER_A_HYPHEN or len(left) == 1
        if not (is_plain and (before + after).isalpha()) or is_compound:
            return f"{before}-"
        notes.add("Words joined across a line’s end, where the hyphen may have been real")
        return before

    return _BROKEN_WORD.sub(mended, text)


def _pages(file: File) -> Iterator[str]:
    import pypdfium2

    size = 0
    try:
        with closing(pypdfium2.PdfDocument(file.data())) as opened:
            for page in opened:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                if (size := size + len(text)) > MAX_DOCUMENT_CHARACTERS:
                    raise InputError(file.name, None, TOO_LONG)
                yield text
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise NoTextError(file.name, None, "is locked with a password") from None
        raise InputError(file.name, None, "is damaged, or is no PDF") from None
