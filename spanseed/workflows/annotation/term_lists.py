"""A type's list of known terms."""

from collections.abc import Iterable

from spanseed.storage import terms
from spanseed.storage.project import Project


def listed(project: Project, type_id: int) -> list[str]:
    with project.reading() as db:
        return terms.listed(db, type_id)


def add(project: Project, type_id: int, texts: Iterable[str]) -> None:
    with project.writing() as db:
        terms.add(db, type_id, texts)


def clear(project: Project, type_id: int) -> None:
    with project.writing() as db:
        terms.clear(db, type_id)
