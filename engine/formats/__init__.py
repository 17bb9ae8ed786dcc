"""One module for each file format. The format follows from the file's name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TextIO, TypeVar

from spanseed.engine.errors import InputError
from spanseed.engine.files import decode, read_bytes, staged
from spanseed.engine.formats import conll, jsonl, plain, table
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.records import Document

Reader = Callable[[str, str, ReadOptions], Iterator[Document]]
Writer = Callable[[Iterable[Document], TextIO], None]
_Handler = TypeVar("_Handler")

READERS: dict[str, Reader] = {
    ".txt": plain.read,
    ".csv": table.read,
    ".tsv": table.read,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".conll": conll.read,
    ".iob": conll.read,
    ".bio": conll.read,
}
WRITERS: dict[str, Writer] = {".conll": conll.write, ".jsonl": jsonl.write}


def parse(data: bytes, name: str, options: ReadOptions) -> Iterator[Document]:
    """The documents in a file's bytes, leaving out the blank ones."""
    _handler(READERS, name)
    content = decode(data, name, options.encoding)
    source = PurePath(name).name
    empty = True
    for document in reader_for(name, content)(content, name, options):
        if document.sentences:
            empty = False
            yield replace(document, source=source)
    if empty:
        raise InputError(name, None, "holds no text")


def read(path: Path, options: ReadOptions) -> Iterator[Document]:
    return parse(read_bytes(path), str(path), options)


def reader_for(name: str, content: str) -> Reader:
    reader = _handler(READERS, name)
    # Most public corpora are CoNLL in files called train.txt or train.tsv.
    if reader in (plain.read, table.read) and conll.looks_tagged(content):
        return conll.read
    return reader


def writer_for(path: Path) -> Writer:
    return _handler(WRITERS, str(path))


def write(documents: Iterable[Document], path: Path) -> None:
    writer = writer_for(path)
    if path.is_dir():
        raise InputError(str(path), None, "is a folder; name a file to write")
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        writer(documents, stream)


def _handler(handlers: dict[str, _Handler], name: str) -> _Handler:
    if handler := handlers.get(PurePath(name).suffix.lower()):
        return handler
    raise InputError(name, None, f"unknown kind of file; use one of {', '.join(handlers)}")
