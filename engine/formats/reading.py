"""Reading documents from any file or folder. The format follows from the file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import (
    brat,
    bundles,
    conll,
    conll_layout,
    conllu,
    delimited,
    doccano,
    jsonl,
    literature,
    odt,
    office,
    parquet,
    pdf,
    plain,
    pubtator,
    rtf,
    spacy_files,
    tagged_lines,
    web,
    webanno,
    word,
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
    ".docx": word.read,
    ".odt": odt.read,
    ".rtf": rtf.read,
    ".pdf": pdf.read,
    **dict.fromkeys([".html", ".htm", ".xhtml"], web.read_html),
    ".eml": web.read_email,
    ".ris": literature.read_ris,
    ".nbib": literature.read_medline,
    **dict.fromkeys([".xml", ".nxml"], literature.read_xml),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], jsonl.read),
    **dict.fromkeys([".conll", ".conllu", ".iob", ".iob2", ".bio", ".bmes", ".ner"], conll.read),
    # Such an ending names a corpus's split, and not its format.
    **dict.fromkeys([".train", ".dev", ".valid", ".test", ".testa", ".testb"], plain.read),
    ".pubtator": pubtator.read,
    ".ann": brat.read,
    ".spacy": spacy_files.read,
    ".parquet": parquet.read,
}
# Formats that hide in .txt, .tsv and .conll files. Each is known by how a file begins.
_BY_CONTENT: list[tuple[Callable[[str], bool], Reader]] = [
    (webanno.recognises, webanno.read),
    (pubtator.recognises, pubtator.read),
    (literature.is_medline, literature.read_medline),
    (literature.is_ris, literature.read_ris),
    (conllu.recognises, conllu.read),
    (tagged_lines.recognises, tagged_lines.read),
    (jsonl.recognises, jsonl.read),
]
_LINE_READERS = (plain.read, delimited.read, conll.read)
# These name their own encoding.
_SELF_DESCRIBING = frozenset(
    ".xlsx .docx .odt .rtf .pdf .html .htm .xhtml .eml .xml .nxml .spacy .parquet".split()  # noqa: SIM905
)
_HEAD_CHARACTERS = 20_000
SUFFIXES = (*READERS, ".zip")
_SAVE_AS = {".doc": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".msg": ".eml"}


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
    any_read, members = (
        False,
        cache(lambda: doccano.Members(bundles.members(given), options.encoding)),
    )
    for file in bundles.members(given):
        notes.at = (file.name, None)
        if file.suffix not in READERS:
            notes.add("Files of other kinds, skipped")
            continue
        documents = _documents(file, options, notes)
        if file.suffix == ".jsonl" and options.labels:
            documents = members().own(file, documents, notes)
        try:
            if not (first := next(documents, None)):
                continue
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
    if reader not in _LINE_READERS:
        return reader
    head = file.head(options.encoding, _HEAD_CHARACTERS)
    if known := next((own for recognises, own in _BY_CONTENT if recognises(head)), None):
        return known
    # Most public corpora are CoNLL in files called train.txt or train.tsv.
    if reader is conll.read or conll_layout.looks_tagged(file, options):
        return conll.read
    if reader is plain.read and options.labels:
        tagged_lines.refuse_unread_labels(file.name, head)
    return reader


def _documents(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    notes.at, kept, blank = (file.name, None), 0, 0
    reader = reader_for(file, options)
    if file.suffix not in _SELF_DESCRIBING and not (options.encoding or file.is_unicode):
        notes.add(f"Files read as {file.encoding}; if letters look wrong, see --encoding")
    for document in reader(file, options, notes):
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
