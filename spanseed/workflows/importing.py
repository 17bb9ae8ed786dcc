"""Bringing files into a project: all of them or none."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from spanseed.engine.notes import Notes
from spanseed.engine.records import Sentence, Status
from spanseed.storage import labels, predictions, runs, search, texts, types
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, Origin
from spanseed.workflows import uploads
from spanseed.workflows.uploads import Amounts, ReadFile, Spool, Upload


@dataclass
class Report:
    added: Amounts = field(default_factory=Amounts)
    duplicates: list[tuple[str, str]] = field(default_factory=list)  # each with its original
    notes: Notes = field(default_factory=Notes)

    def remarks(self) -> list[str]:
        """A line for each kind of thing that was left out."""
        if not self.duplicates:
            return list(self.notes)
        name, original = self.duplicates[0]
        first = "first: " * (len(self.duplicates) > 1) + name
        same = first if name == original else f"{first}, as {original}"
        return [*self.notes, f"Files added before, skipped: {len(self.duplicates):,} ({same})"]


def import_uploads(
    target: Project | Callable[[], Project],
    given: Iterable[Upload],
    *,
    author: str,
    reserved: bool = False,
) -> Report:
    """A `target` that makes the project is called only once every file has proved readable."""
    report = Report()
    with Spool() as spool:
        read = [(upload, uploads.read(upload, spool)) for upload in given]
        with (target if isinstance(target, Project) else target()).writing() as db:
            seen: dict[str, str] = {}
            new = [(upload, _unknown(db, found.files, seen, report)) for upload, found in read]
            for _, files in new:
                for file in files:
                    report.added += file.amounts
            # Types come first: a sentence stored before a type exists counts as unchecked for it.
            type_ids = {name: types.id_for(db, name) for name in report.added.labels}
            writer = _Writer(db, spool, type_ids, author, reserved)
            for upload, files in new:
                if files:
                    writer.add_source(upload.file.source, files)
            search.catch_up(db)
    for (_, found), (_, files) in zip(read, new, strict=True):
        if files:
            report.notes.include(found.notes)
    return report


def _unknown(
    db: Database, files: Iterable[ReadFile], seen: dict[str, str], report: Report
) -> list[ReadFile]:
    """Files that are alike but lie in one folder are all kept, as rows in one table are."""
    new = []
    for file in files:
        earlier = next(filter(None, map(seen.get, file.fingerprint)), None)
        if original := earlier or texts.file_like(db, file.fingerprint):
            report.duplicates.append((file.name, original))
        else:
            new.append(file)
    seen |= {digest: file.name for file in new for digest in file.fingerprint}
    return new


@dataclass
class _Writer:
    db: Database
    spool: Spool
    type_ids: Mapping[str, int]
    author: str
    reserved: bool

    def add_source(self, name: str, files: list[ReadFile]) -> None:
        source_id = texts.add_source(
            self.db,
            name,
            documents=sum(file.amounts.documents for file in files),
            sentences=sum(file.amounts.sentences for file in files),
        )
        lots = Random(files[0].fingerprint.of_bytes)
        for file in files:
            file_id = texts.add_file(self.db, source_id, file.name, file.fingerprint)
            for document in self.spool.documents(file):
                document_id = texts.add_document(self.db, file_id, document)
                for sentence in document.sentences:
                    self._add(document_id, document.text, sentence, lots.random(), file.complete)

    @cached_property
    def _run_id(self) -> int:
        return runs.add_imported(self.db)

    def _add(
        self, document_id: int, text: str, sentence: Sentence, lot: float, complete: bool
    ) -> None:
        spans = [Label(s.start, s.end, self.type_ids[s.label], s.score) for s in sentence.spans]
        guesses = [span for span in spans if span.score is not None]
        least = min((guess.score or 0.0 for guess in guesses), default=None)
        sentence_id = texts.add_sentence(
            self.db,
            document_id,
            text,
            sentence.words,
            lot=lot,
            reserved=self.reserved,
            run_id=self._run_id if guesses else None,
            confidence=least,
        )
        if least is not None:
            predictions.add(
                self.db, self._run_id, sentence_id, guesses, confidence=least, uncertainty=None
            )
        drawn = [span for span in spans if span.score is None]
        confirmed = complete and sentence.status is Status.CONFIRMED
        if confirmed or drawn:
            labels.add_revision(
                self.db,
                sentence_id,
                drawn,
                status=Status.CONFIRMED if confirmed else Status.DRAFT,
                origin=Origin.IMPORTED,
                author=self.author,
            )
