"""Bringing files into a project: all of them or none."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from spanseed.engine.io.spool import Spool
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Status
from spanseed.engine.text.documents import text_digest
from spanseed.storage import (
    concept_choices,
    labels,
    people,
    predictions,
    runs,
    search,
    settings,
    sources,
    texts,
    types,
    vocabulary,
)
from spanseed.storage.concept_choices import Choice
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, Origin
from spanseed.storage.sources import Source
from spanseed.workflows.transfer import duplicates, uploads
from spanseed.workflows.transfer.duplicates import Duplicates, NewFile, first_of
from spanseed.workflows.transfer.uploads import Amounts, Upload


@dataclass
class ImportReport:
    duplicates: Duplicates
    skips_duplicates: bool
    added: Amounts = field(default_factory=Amounts)
    notes: Notes = field(default_factory=Notes)
    relabelled: int = 0  # sentences that got a colleague's labels

    def remarks(self) -> list[str]:
        """A line for each kind of thing that was left out, or added twice."""
        lines = list(self.notes)
        if files := self.duplicates.files:
            lines.append(f"Files added before, skipped: {first_of(files)}")
        if documents := self.duplicates.documents:
            fate = "kept once" if self.skips_duplicates else "added twice"
            lines.append(f"Documents that another file has too, {fate}: {first_of(documents)}")
        return lines


def import_uploads(
    target: Project | Callable[[], Project],
    given: Iterable[Upload],
    *,
    author: str,
    reserved: bool = False,
    skip_duplicates: bool = False,
) -> ImportReport:
    """A `target` that makes the project is called only once every file has proved readable."""
    with Spool() as spool:
        read = [(upload, uploads.read(upload, spool)) for upload in given]
        with (target if isinstance(target, Project) else target()).writing() as db:
            if any(upload.options.nested for upload, _ in read):
                allow_nesting(db)
            found = duplicates.find(db, [contents.files for _, contents in read])
            report = ImportReport(found, skip_duplicates)
            # Types come first: a sentence stored before a type exists counts as unchecked for it.
            names = (
                n for files in found.new_files for new in files for n in new.file.amounts.labels
            )
            type_ids = {name: types.id_for(db, name) for name in dict.fromkeys(names)}
            writer = _Writer(db, spool, type_ids, author, reserved, report)
            for (upload, contents), files in zip(read, found.new_files, strict=True):
                if files:
                    writer.add_source(upload.file.source, files)
                    report.notes.include(contents.notes)
            search.catch_up(db)
    return report


def allow_nesting(db: Database) -> None:
    settings.put(db, "nested", "on")


class Place:
    """Where a file's documents go."""

    def __init__(self, source_id: int, file_id: int, seed: str) -> None:
        self.source_id, self.file_id, self.random_keys = source_id, file_id, Random(seed)


def add_bare(db: Database, place: Place, document: Document, *, reserved: bool) -> int:
    """Its text and its sentences, with none of its spans. Returns its id."""
    document_id = texts.add_document(db, place.file_id, document, text_digest(document.text))
    sources.resize_source(db, place.source_id, documents=1, sentences=len(document.sentences))
    for sentence in document.sentences:
        key = place.random_keys.random()
        texts.add_sentence(
            db, document_id, document.text, sentence.words, random_key=key, reserved=reserved
        )
    return document_id


def all_sources(project: Project) -> list[Source]:
    with project.reading() as db:
        return sources.all_sources(db)


def labels_in(project: Project, source: Source) -> int:
    with project.reading() as db:
        return sources.labels_in_source(db, source.id)


def remove(project: Project, source: Source) -> None:
    """Take an import back. If it brought labels, a backup comes first."""
    with project.reading() as db:
        sources.check_removable(db, source.id)
    if labels_in(project, source):
        project.back_up(f"before removing {source.name}")
    with project.writing() as db:
        sources.remove_source(db, source.id)


@dataclass
class _Writer:
    db: Database
    spool: Spool
    type_ids: Mapping[str, int]
    author: str
    reserved: bool
    report: ImportReport

    def add_source(self, name: str, files: list[NewFile]) -> None:
        source_id, added = sources.add_source(self.db, name), self.report.added
        random_keys = Random(files[0].file.fingerprint.of_bytes)
        for new in files:
            file = new.file
            file_id = sources.add_file(self.db, source_id, file.name, file.fingerprint)
            added.files += 1
            for number, document in enumerate(
                self.spool.documents(file.position, len(file.digests))
            ):
                digest = file.digests[number]
                once = number in new.copies and (new.brings_labels or self.report.skips_duplicates)
                if once and not self._takes_over(document, digest, file_id):
                    continue
                added.count(document)
                size = len(document.sentences)
                sources.resize_source(self.db, source_id, documents=1, sentences=size)
                document_id = texts.add_document(self.db, file_id, document, digest)
                self._add_concepts(document_id, document)
                for sentence in document.sentences:
                    self._add(
                        document_id, document.text, sentence, random_keys.random(), file.complete
                    )
        sources.remove_empty(self.db)

    def _takes_over(self, document: Document, digest: bytes, file_id: int) -> bool:
        """Of two copies, a labelled one takes the place of one that nobody has worked on."""
        if document.unseen:
            return False
        if sources.remove_untouched_copy(self.db, digest, file_id):
            return True
        self.report.notes.add(
            "Labels left out, as their text is already labelled here", len(document.spans)
        )
        return False

    @cached_property
    def _run_id(self) -> int:
        return runs.add_imported(self.db)

    @cached_property
    def _action_id(self) -> int:
        return concept_choices.begin(self.db, "Took concepts from an imported file.", self.author)

    def _add_concepts(self, document_id: int, document: Document) -> None:
        """A spelling has one concept in a document: the last that the file gives it."""
        chosen = {
            (self.type_ids[span.label], document.text[span.start : span.end]): span.concept
            for span in document.spans
            if span.concept and span.score is None
        }
        guessed = sum(bool(span.concept) and span.score is not None for span in document.spans)
        self.report.notes.add("Suggestions’ concepts, left out; load the vocabulary here", guessed)
        for (type_id, text), code in chosen.items():
            concept = vocabulary.concept_for(self.db, type_id, code, text)
            concept_choices.add(
                self.db, self._action_id, [Choice(type_id, text, concept, document_id)]
            )

    def _add(
        self, document_id: int, text: str, sentence: Sentence, random_key: float, complete: bool
    ) -> None:
        spans = [Label(s.start, s.end, self.type_ids[s.label], s.score) for s in sentence.spans]
        guesses = [span for span in spans if span.score is not None]
        least = min((guess.score or 0.0 for guess in guesses), default=None)
        sentence_id = texts.add_sentence(
            self.db,
            document_id,
            text,
            sentence.words,
            random_key=random_key,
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
                person=people.OWNER,
            )
