"""Bringing files into a project: all of them or none."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import PurePath
from random import Random
from typing import Literal

from spanseed.engine import formats
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.records import Document, Sentence, Status
from spanseed.storage import labels, predictions, runs, texts, types
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, Origin

# What the labels in a file are worth: every entity is marked, only some are, or leave them out.
LabelUse = Literal["complete", "partial", "ignore"]

_PREVIEW_SENTENCES = 4


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    label_use: LabelUse = "complete"

    def documents(self) -> Iterator[Document]:
        options = replace(self.options, labels=self.label_use != "ignore")
        return formats.parse(self.data, self.name, options)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(self.data)
        digest.update((self.options.column or "").casefold().encode())
        return digest.hexdigest()


@dataclass
class Contents:
    """What a file holds."""

    name: str
    documents: int = 0
    sentences: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    guessed: int = 0  # of the labels, those that a model made
    sample: list[tuple[Document, Sentence]] = field(default_factory=list)
    duplicate_of: str | None = None

    def count(self, document: Document) -> None:
        self.documents += 1
        self.sentences += len(document.sentences)
        self.labels.update(span.label for span in document.spans)
        self.guessed += sum(span.score is not None for span in document.spans)
        room = _PREVIEW_SENTENCES - len(self.sample)
        self.sample += [(document, sentence) for sentence in document.sentences[:room]]


def preview(upload: Upload) -> Contents:
    """Read the whole file, so that any fault shows before anything is stored."""
    contents = Contents(upload.name)
    for document in upload.documents():
        contents.count(document)
    return contents


def import_uploads(
    project: Project, uploads: Iterable[Upload], *, author: str, reserved: bool = False
) -> list[Contents]:
    """A file that is in the project already is passed over, and its `duplicate_of` says so."""
    files = [(upload, preview(upload)) for upload in uploads]  # all faults show before the lock
    with project.writing() as db:
        # Types come first: a sentence stored before a type exists counts as unchecked for it.
        type_ids = {
            name: types.id_for(db, name)
            for upload, contents in files
            if not texts.source_with_digest(db, upload.digest)
            for name in contents.labels
        }
        results = []
        for upload, contents in files:
            if earlier := texts.source_with_digest(db, upload.digest):
                results.append(Contents(upload.name, duplicate_of=earlier))
                continue
            # A file in which no person marked anything is no proof that it has no entities.
            complete = upload.label_use == "complete" and contents.labels.total() > contents.guessed
            _store(db, upload, type_ids, author=author, complete=complete, reserved=reserved)
            results.append(contents)
    return results


def _store(
    db: Database,
    upload: Upload,
    type_ids: dict[str, int],
    *,
    author: str,
    complete: bool,
    reserved: bool,
) -> None:
    @cache
    def run_id() -> int:
        return runs.add_imported(db)

    source_id = texts.add_source(db, PurePath(upload.name).name, upload.digest)
    lots = Random(upload.digest)
    for document in upload.documents():
        ids = texts.add_document(db, source_id, document, lots, reserved=reserved)
        for sentence_id, sentence in zip(ids, document.sentences, strict=True):
            spans = [Label(s.start, s.end, type_ids[s.label], s.score) for s in sentence.spans]
            if guesses := [span for span in spans if span.score is not None]:
                least = min(guess.score or 0.0 for guess in guesses)
                predictions.add(
                    db, run_id(), sentence_id, guesses, confidence=least, uncertainty=None
                )
            drawn = [span for span in spans if span.score is None]
            confirmed = complete and sentence.status is Status.CONFIRMED
            if confirmed or drawn:
                status = Status.CONFIRMED if confirmed else Status.DRAFT
                labels.add_revision(
                    db, sentence_id, drawn, status=status, origin=Origin.IMPORTED, author=author
                )
