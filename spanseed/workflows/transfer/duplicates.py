"""Finding the files and documents of an import that the project, or the import, already has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spanseed.storage import sources
from spanseed.storage.project import Database, Project
from spanseed.workflows.transfer.uploads import Contents, ReadFile


@dataclass(frozen=True)
class NewFile:
    file: ReadFile
    copies: set[int]  # the numbers of its documents that another file has too
    brings_labels: bool  # it was imported before, but without them


@dataclass
class Duplicates:
    """Each is a file's name, with the name of the file that had it first."""

    files: list[tuple[str, str]] = field(default_factory=list)
    documents: list[tuple[str, str]] = field(default_factory=list)
    new_files: list[list[NewFile]] = field(default_factory=list)  # the others, for each upload


def preview(project: Project, uploads: Iterable[Contents]) -> Duplicates:
    with project.reading() as db:
        return find(db, [contents.files for contents in uploads])


def find(db: Database, uploads: Iterable[Sequence[ReadFile]]) -> Duplicates:
    """Repeats within one file, and in a corpus of loose sentences, are no duplicates."""
    found = Duplicates()
    first_with: dict[str | bytes, str] = {}  # a file's name, by its digests and its documents'
    for files in uploads:
        found.new_files.append(new := [])
        for file in files:
            earlier = next(filter(None, map(first_with.get, file.fingerprint)), None)
            stored = sources.file_like(db, file.fingerprint)
            if stored and not earlier and _brings_labels(db, file):
                new.append(NewFile(file, set(range(len(file.digests))), brings_labels=True))
            elif original := earlier or stored:
                found.files.append((file.name, original))
            else:
                copies = {
                    number: holder
                    for number, digest in enumerate(file.digests)
                    if not file.pretokenized_sentences
                    and (holder := first_with.get(digest) or sources.file_with_text(db, digest))
                }
                found.documents += [(file.name, holder) for holder in copies.values()]
                new.append(NewFile(file, set(copies), brings_labels=False))
                for digest in file.digests:
                    first_with.setdefault(digest, file.name)
        # Equal files in one folder count as duplicate documents, which she may choose to keep.
        first_with |= {digest: one.file.name for one in new for digest in one.file.fingerprint}
    return found


def first_of(pairs: Sequence[tuple[str, str]]) -> str:
    """Such as "2 (first: b.txt, as a.txt)"."""
    name, original = pairs[0]
    first = ("first: " if len(pairs) > 1 else "") + name
    return f"{len(pairs):,} ({first if name == original else f'{first}, as {original}'})"


def _brings_labels(db: Database, file: ReadFile) -> bool:
    return bool(file.amounts.labels) and sources.came_without_labels(db, file.fingerprint)
