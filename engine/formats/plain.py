"""Plain text: the whole file is one document, or each line is."""

import io
from collections.abc import Iterator

from spanseed.engine.documents import from_text
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.records import Document


def read(content: str, source: str, options: ReadOptions) -> Iterator[Document]:
    if options.lines:
        for line in io.StringIO(content, newline=None):
            yield from_text(line.removesuffix("\n"))
    else:
        yield from_text(content)
