"""Documents waiting in a nameless temporary file, so that no corpus is in memory whole."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from spanseed.engine.records import Document, Sentence, Span

# A frozen dataclass's own way takes three times as long.
_PICKLING: dict[type, Any] = {
    Span: lambda span: (Span, (span.start, span.end, span.label, span.score, span.concept)),
    Sentence: lambda sentence: (Sentence, (sentence.words, sentence.spans, sentence.status)),
}


class Spool:
    """Add all the documents first. They can then be read in several places at once."""

    def __enter__(self) -> Self:
        self._stream = tempfile.TemporaryFile()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # on a full disk, what is still unwritten is not needed
            self._stream.close()

    @property
    def position(self) -> int:
        return self._stream.tell()

    def add(self, document: Document) -> None:
        try:
            pickler = pickle.Pickler(self._stream)
            pickler.dispatch_table = _PICKLING
            pickler.dump(document)
            self._stream.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from error

    def documents(self, position: int, count: int) -> Iterator[Document]:
        for _ in range(count):
            self._stream.seek(position)
            document = pickle.load(self._stream)
            position = self._stream.tell()
            yield document
