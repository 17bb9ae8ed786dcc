"""A project's documents: listing, filtering, removing and putting back."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time

from spanseed.engine.errors import SpanseedError
from spanseed.storage import documents, sources
from spanseed.storage.documents import DocumentFilter, Listed
from spanseed.storage.project import Project


def listed(project: Project, within: DocumentFilter, search: str, limit: int) -> list[Listed]:
    with project.reading() as db:
        return list(documents.listed(db, within, search.strip(), limit))


def titles(project: Project, ids: Sequence[int]) -> dict[int, str]:
    with project.reading() as db:
        return documents.titles(db, ids)


def entry_sentence(project: Project, document_id: int) -> int | None:
    """Its first sentence that is still to do, or else its first."""
    with project.reading() as db:
        return documents.entry_sentence(db, document_id)


def next_open(project: Project, within: DocumentFilter, after: int) -> int | None:
    """The next document with a sentence still to do."""
    with project.reading() as db:
        return documents.next_open(db, within, after)


def column_names(project: Project) -> list[str]:
    with project.reading() as db:
        return documents.column_names(db)


def column_values(project: Project, column: str) -> list[str]:
    with project.reading() as db:
        return documents.column_values(db, column)


def start_of(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def filter_of(
    project: Project, files: Sequence[str], added_since: date | None, where: Mapping[str, str]
) -> DocumentFilter:
    """From names as a person types them."""
    with project.reading() as db:
        known = sources.all_sources(db)
        columns = documents.column_names(db, limit=-1) if where else []
    if missing := {name.casefold() for name in files} - {one.name.casefold() for one in known}:
        names = ", ".join(one.name for one in known[:10])
        raise SpanseedError(f"No file here is called “{min(missing)}”; there are {names}.")
    if len(where) > 1:
        raise SpanseedError("Documents can be chosen by one column at a time.")
    name, value = next(iter(where.items()), (None, ""))
    column = next((own for own in columns if name and own.casefold() == name.casefold()), None)
    if name and not column:
        raise SpanseedError(
            f"No column is called “{name}”; there are {', '.join(columns) or 'none'}."
        )
    return DocumentFilter(
        source_ids=tuple(
            one.id for one in known if one.name.casefold() in map(str.casefold, files)
        ),
        added_from=start_of(added_since) if added_since else None,
        column=column,
        value=value,
    )


def remove(project: Project, document_id: int) -> None:
    with project.writing() as db:
        documents.remove(db, document_id)


def has_labels(project: Project, document_id: int) -> bool:
    with project.reading() as db:
        return documents.has_labels(db, document_id)


def removed(project: Project) -> dict[int, str]:
    """The titles of those that can be put back, by id."""
    with project.reading() as db:
        return documents.removed(db)


def put_back(project: Project, document_id: int) -> None:
    with project.writing() as db:
        documents.put_back(db, document_id)
