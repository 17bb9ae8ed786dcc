"""Plain text: the whole file is one document, or each line is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from spanseed.engine.errors import InputError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, TOO_LONG, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document
from spanseed.engine.text.documents import from_text

# A longer file is a corpus, and comes in parts so that it is never in memory whole.
PART_CHARACTERS = 1_000_000


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    if options.lines:
        lines = filter(str.strip, file.lines(options.encoding))
        return (from_text(line.rstrip("\r\n"), language=options.language) for line in lines)
    parts = enumerate(_parts(file, options), start=1)
    return (whole(file, text, options, **({"part": n} if n > 1 else {})) for n, text in parts)


def whole(file: File, text: str, options: ReadOptions, **columns: Any) -> Document:
    """A document that is a file by itself, and so is known by that file's name."""
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(file.name, None, TOO_LONG)
    return replace(
        from_text(text, language=options.language), columns={"file": file.source, **columns}
    )


def _parts(file: File, options: ReadOptions) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    for line in file.lines(options.encoding):
        if size > PART_CHARACTERS and line.strip():
            after_stop = lines[-1].isspace() or lines[-1].rstrip()[-1] in ".!?。"
            if after_stop or size > 2 * PART_CHARACTERS:
                yield "".join(lines)
                lines, size = [], 0
        lines.append(line)
        size += len(line)
    yield "".join(lines)
