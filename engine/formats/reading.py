"""Reading documents from any file or folder. The format follows from the file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import (
    brat,
    bundles,
    conll,
    conll_layout,
    delimited,
    jsonl,
    office,
    parquet,
    pdf,
    plain,
)
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, TOO_LONG, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

Reader = Callable[[File, ReadOptions, Notes], Iterator[Document]]

READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".text", ".md"], plain.read),
    **dict.fromkeys([".csv", ".tsv"], delimited.read),
    ".xlsx": office.read_workbook,
    ".docx": office.read_word,
    ".pdf": pdf.read,
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], jsonl.read),
    **dict.fromkeys([".conll", ".iob", ".iob2", ".bio"], conll.read),
    ".ann": brat.read,
    ".parquet": parquet.read,
}
SUFFIXES = (*READERS, ".zip")
_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}


def read(
    source: Path | File, options: ReadOptions, notes: Notes | None = None
) -> Iterator[Document]:
    """Without `notes` to add to, whatever is left out becomes a warning."""
    own = notes or Notes()
    files = by_file(source if isinstance(source, File) else File.at(source), options, own)
    for number, document in enumerate(chain.from_iterable(found for _, found in files), start=1):
        yield replace(document, number=number)
    if notes is None:
        own.warn()


def by_file(
    given: File, options: ReadOptions, notes: Notes
) -> Iterator[tuple[File, Iterator[Document]]]:
    """The file, or each one in a folder or archive, with its documents. Use them up in turn."""
    if not bundles.is_bundle(given):
        yield given, _documents(given, options, notes)
        return
    any_read = False
    for file in bundles.members(given):
        notes.at = (file.name, None)
        if file.suffix not in READERS:
            notes.add("Files of other kinds, skipped")
            continue
        documents = _documents(file, options, notes)
        try:
            first = next(documents)
        except NoTextError as error:
            notes.at = (file.name, None)
            notes.add(f"Skipped as it {error.cause}")
            continue
        any_read = True
        yield file, chain([first], documents)
    if not any_read:
        kinds = ", ".join(READERS)
        raise InputError(given.name, None, f"holds no text in files of these kinds: {kinds}")


def reader_for(file: File, options: ReadOptions) -> Reader:
    if file.suffix in _SAVE_AS:
        raise InputError(file.name, None, f"save it as {_SAVE_AS[file.suffix]} first")
    if file.suffix not in READERS:
        raise InputError(file.name, None, f"unknown kind of file; use one of {', '.join(SUFFIXES)}")
    reader = READERS[file.suffix]
    # Most public corpora are CoNLL in files called train.txt or train.tsv.
    if reader in (plain.read, delimited.read) and conll_layout.looks_tagged(file, options):
        return conll.read
    return reader


def _documents(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    notes.at, kept, blank = (file.name, None), 0, 0
    for document in reader_for(file, options)(file, options, notes):
        if len(document.text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(*notes.at, TOO_LONG)
        if document.sentences:
            kept += 1
            yield replace(document, source=file.source)
        else:
            blank += 1
    if not kept:
        raise NoTextError(file.name, None, "holds no text")
    notes.at = (file.name, None)
    notes.add("Rows without text, skipped", blank)
