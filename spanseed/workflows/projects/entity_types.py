"""Defining a project's entity types. Merging or deleting one takes a backup first."""

from collections.abc import Iterable

from spanseed.engine.text.tag_schemes import name_key
from spanseed.storage import types
from spanseed.storage.project import Project
from spanseed.storage.types import StoredType


def all_types(project: Project) -> list[StoredType]:
    with project.reading() as db:
        return types.all_types(db)


def names(project: Project) -> dict[int, str]:
    with project.reading() as db:
        return types.names_by_id(db)


def by_any_name(project: Project) -> dict[str, StoredType]:
    """The type that an imported label is filed under, by the `name_key` of the label's name."""
    with project.reading() as db:
        return types.by_any_name(db)


def current_ids(project: Project, earlier: Iterable[int | str]) -> list[int]:
    """What became of the types with these ids or names, through renaming and merging."""
    with project.reading() as db:
        heirs, named = types.heirs(db), types.by_any_name(db)
    ids = {key: one.id for key, one in named.items()}
    found = (ids.get(name_key(one)) if isinstance(one, str) else heirs.get(one) for one in earlier)
    return list(dict.fromkeys(filter(None, found)))


def add(project: Project, name: str, description: str, source_url: str | None = None) -> None:
    with project.writing() as db:
        types.add(db, name, description, source_url)


def update(project: Project, edited: StoredType) -> None:
    with project.writing() as db:
        types.update(db, edited)


def merge(project: Project, type_id: int, *, into: int, synonyms: bool = False) -> None:
    known = names(project)
    project.back_up(f"before merging {known.get(type_id, '')} into {known.get(into, '')}")
    with project.writing() as db:
        types.merge(db, type_id, into=into, synonyms=synonyms)


def delete(project: Project, type_id: int) -> None:
    project.back_up(f"before deleting {names(project).get(type_id, '')}")
    with project.writing() as db:
        types.delete(db, type_id)
