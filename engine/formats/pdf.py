"""PDFs that hold text. Scanned pages hold only pictures of it."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import plain
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, TOO_LONG, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, and each tab has a thread
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for one at the end of a line


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    with _ONE_AT_A_TIME:
        pages = list(_pages(file))
    if not any(map(str.strip, pages)):
        raise NoTextError(file.name, None, "holds no text; a scan needs text recognition first")
    notes.add("PDF pages without text, perhaps scans", sum(not page.strip() for page in pages))
    yield plain.whole(file, _BREAKING_HYPHEN.sub("", "\n".join(pages)).replace("\r\n", "\n"))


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
