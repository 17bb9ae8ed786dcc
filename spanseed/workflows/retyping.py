"""Merging and deleting types. Either changes many labels at once, so a backup comes first."""

from spanseed.storage import types
from spanseed.storage.project import Project


def merge(project: Project, type_id: int, *, into: int) -> None:
    project.back_up("before merging types")
    with project.writing() as db:
        types.merge(db, type_id, into=into)


def delete(project: Project, type_id: int) -> None:
    project.back_up("before deleting a type")
    with project.writing() as db:
        types.delete(db, type_id)
