"""Reading what a person brings, once and whole, before any of it is stored."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal, Self, get_args

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import reading
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.spool import Spool
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.interfaces import MAX_TYPES
from spanseed.engine.records import Document, Sentence, Status
from spanseed.engine.text.documents import text_digest
from spanseed.engine.text.tag_schemes import name_key
from spanseed.storage.sources import Fingerprint
from spanseed.storage.types import MAX_NAME_LENGTH

# What the labels in a file are worth: every entity is marked, only some are, or leave them out.
LabelUse = Literal["complete", "partial", "ignore"]

_SAMPLE_SENTENCES = 4


@dataclass(frozen=True)
class Upload:
    file: File  # or a folder, or an archive
    options: ReadOptions = field(default_factory=ReadOptions)
    label_use: LabelUse = "complete"

    def __post_init__(self) -> None:
        if self.label_use not in get_args(LabelUse):
            raise SpanseedError(f"Labels are complete, partial or ignore, not “{self.label_use}”.")


@dataclass
class Amounts:
    files: int = 0
    documents: int = 0
    sentences: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    guessed: int = 0  # of the labels, those that a model made

    def count(self, document: Document) -> None:
        self.documents += 1
        self.sentences += len(document.sentences)
        for span in document.spans:
            self.labels[span.label] += 1
            self.guessed += span.score is not None

    def __iadd__(self, other: "Amounts") -> Self:
        for name, amount in vars(other).items():
            setattr(self, name, getattr(self, name) + amount)
        return self


@dataclass(frozen=True)
class ReadFile:
    name: str
    fingerprint: Fingerprint
    amounts: Amounts
    complete: bool  # its confirmed sentences can be taken as such
    position: int  # in the spool
    digests: list[bytes]  # of each document's text
    pretokenized_sentences: bool  # it has no documents, only sentences that were already cut


@dataclass
class Contents:
    amounts: Amounts = field(default_factory=Amounts)
    files: list[ReadFile] = field(default_factory=list)
    sample: list[tuple[Document, Sentence]] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)


def read(upload: Upload, spool: Spool | None = None) -> Contents:
    """Any fault shows here. Without a `spool` to keep the documents, this is a preview."""
    contents, type_keys = Contents(), set[str]()
    options = replace(upload.options, labels=upload.label_use != "ignore")
    for file, documents in reading.by_file(upload.file, options, contents.notes):
        amounts, digest = Amounts(files=1), hashlib.sha256()
        position, confirmed = spool.position if spool else 0, 0
        digests, bare = [], True
        for document in documents:
            amounts.count(document)
            digests.append(text_digest(document.text))
            bare = bare and document.pretokenized and len(document.sentences) == 1
            confirmed += sum(s.status is Status.CONFIRMED for s in document.sentences)
            _check_types(document, type_keys, contents.notes)
            spans = [(span.start, span.end, span.label, span.score) for span in document.spans]
            digest.update(repr((document.text, spans)).encode())
            if room := _SAMPLE_SENTENCES - len(contents.sample):
                contents.sample += [(document, sentence) for sentence in document.sentences[:room]]
            if spool:
                spool.add(document)
        # A file in which no person marked anything is no proof that it has no entities.
        marked = amounts.labels.total() > amounts.guessed
        contents.notes.add(
            "Sentences left unconfirmed, as their file has no label", 0 if marked else confirmed
        )
        fingerprint = Fingerprint(
            file.digest((options.column or "").casefold()), digest.hexdigest()
        )
        complete = marked and upload.label_use == "complete"
        contents.files.append(
            ReadFile(file.source, fingerprint, amounts, complete, position, digests, bare)
        )
        contents.amounts += amounts
    return contents


def _check_types(document: Document, keys: set[str], notes: Notes) -> None:
    for span in document.spans:
        keys.add(name_key(span.label))
        if notes.at and len(keys) > MAX_TYPES:
            raise InputError(*notes.at, f"over {MAX_TYPES} types, which is a project’s limit")
        if notes.at and len(span.label) > MAX_NAME_LENGTH:
            raise InputError(*notes.at, f"a type’s name has over {MAX_NAME_LENGTH} characters")
