"""Bringing in a colleague's labels: from her files, or from an archive of her project."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from spanseed.engine.io.files import File
from spanseed.engine.io.spool import Spool
from spanseed.engine.records import Document, Status
from spanseed.storage import (
    archive,
    concept_choices,
    labels,
    people,
    search,
    sources,
    texts,
    types,
    versions,
)
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Origin
from spanseed.storage.sources import Fingerprint
from spanseed.workflows.team.filing import Filer, Provenance
from spanseed.workflows.team.matching import Match, Matcher
from spanseed.workflows.transfer import exporting, importing, uploads
from spanseed.workflows.transfer.duplicates import Duplicates
from spanseed.workflows.transfer.importing import ImportReport
from spanseed.workflows.transfer.uploads import Upload


def import_as(
    target: Project | Callable[[], Project],
    given: Sequence[Upload],
    name: str,
    *,
    owner: str,
    reserved: bool = False,
) -> ImportReport:
    """All or nothing. A text that the project lacks is added. Doing it again changes nothing."""
    name, report = people.checked_name(name), ImportReport(Duplicates(), skips_duplicates=True)
    with Spool() as spool, TemporaryDirectory() as scratch:
        copies = [
            (upload.file, archive.unpack(upload.file, Path(scratch, str(number))))
            for number, upload in enumerate(given)
            if archive.is_archive(upload.file)
        ]
        read = [
            uploads.read(upload, spool) for upload in given if not archive.is_archive(upload.file)
        ]
        with (target if isinstance(target, Project) else target()).writing() as db:
            if any(upload.options.nested for upload in given):
                importing.allow_nesting(db)
            person = people.id_for(db, name, owner)
            names = dict.fromkeys(label for contents in read for label in contents.amounts.labels)
            filer = Filer(db, {label: types.id_for(db, label) for label in names}, report)
            for contents in read:
                report.notes.include(contents.notes)
                for file in contents.files:
                    merge = _Merge(filer, file.name, file.fingerprint, reserved)
                    for document in spool.documents(file.position, len(file.digests)):
                        provenances = [Provenance(name)] * len(document.sentences)
                        merge.add(document, person, provenances, complete=file.complete)
                        linked = sum(bool(span.concept) for span in document.spans)
                        report.notes.add("The colleague’s concepts, left out", linked)
            for origin, copy in copies:
                _merge_project(db, copy, origin, name, owner, report, reserved)
            search.catch_up(db)
    return report


class _Merge:
    """One file's documents, for one person."""

    def __init__(self, filer: Filer, name: str, fingerprint: Fingerprint, reserved: bool) -> None:
        self._filer, self._reserved = filer, reserved
        self._name, self._fingerprint, self._matcher = name, fingerprint, Matcher(filer.db)
        self._place: importing.Place | None = None

    def add(
        self, document: Document, person: int, provenances: Sequence[Provenance], *, complete: bool
    ) -> None:
        done = 0
        for match in self._matcher.find(document) or [self._added(document)]:
            own = provenances[done : (done := done + len(match.theirs))]
            self._filer.file(match, person, own, complete=complete)

    def _added(self, document: Document) -> Match:
        db, added = self._filer.db, self._filer.report.added
        if self._place is None:
            source_id = sources.add_source(db, self._name)
            file_id = sources.add_file(db, source_id, self._name, self._fingerprint)
            self._place = importing.Place(source_id, file_id, self._fingerprint.of_bytes)
            added.files += 1
        added.documents += 1
        added.sentences += len(document.sentences)
        document_id = importing.add_bare(db, self._place, document, reserved=self._reserved)
        self._matcher.skip(document_id)
        return Match(document, document.sentences, list(texts.of_document(db, document_id)))


def _merge_project(
    db: Database,
    copy: Project,
    origin: File,
    name: str,
    owner: str,
    report: ImportReport,
    reserved: bool,
) -> None:
    """Its owner's labels are filed as `name`'s, and those of its other people as theirs.

    What it has from this project stays behind, as does what she imported as somebody else's:
    either may be older than it looks.
    """
    fingerprint = Fingerprint(digest := origin.digest(), digest)
    with copy.reading() as theirs:
        type_ids = {t.name: types.id_for(db, t.name) for t in types.all_types(theirs)}
        here = {number: type_ids[label] for number, label in types.names_by_id(theirs).items()}
        unknown = frozenset(types.names_by_id(db).keys() - type_ids.values())
        filer = Filer(db, type_ids, report)
        report.notes.add(
            "Archives whose concepts were left out", bool(concept_choices.latest(theirs))
        )
        for number, own_name in (people.names(theirs) | {people.OWNER: name}).items():
            merge = _Merge(filer, origin.source, fingerprint, reserved)
            known = labels.moments(db, but_of=people.find(db, own_name, owner))
            for document, own in _work_of(theirs, number, known):
                provenances = [
                    Provenance(
                        v.revision.author,
                        v.created_at,
                        Origin.ACCEPTED if v.assisted else v.revision.origin,
                        unknown | {here[type_id] for type_id in v.unchecked},
                    )
                    if v
                    else Provenance(own_name)
                    for v in own
                ]
                merge.add(document, people.id_for(db, own_name, owner), provenances, complete=True)


def _work_of(
    db: Database, person: int, known: set[tuple[float, str]]
) -> Iterator[tuple[Document, Iterable[versions.PersonsLabels | None]]]:
    """Each document that she has labels in, with only those whose revisions are not `known`."""
    names = types.names_by_id(db)
    for bare, stored, _ in texts.excerpts(db, texts.Scope.ALL, person=person):
        found = versions.of(db, [sentence.id for sentence in stored])
        own = [
            next((v for v in found[s.id] if v.person == person and _is_new(v, known)), None)
            for s in stored
        ]
        if any(own):
            sentences = (
                exporting.sentence_of(
                    s if v else replace(s, labels=(), status=Status.UNSEEN), names
                )
                for s, v in zip(stored, own, strict=True)
            )
            yield replace(bare, sentences=tuple(sentences)), own


def _is_new(version: versions.PersonsLabels, known: set[tuple[float, str]]) -> bool:
    if version.revision.origin is Origin.IMPORTED and version.person != people.OWNER:
        return False
    return (version.created_at, version.revision.author) not in known
