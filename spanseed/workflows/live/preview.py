"""Asking the live worker what a description finds in the project's texts."""

import time
from dataclasses import astuple

from pydantic import BaseModel, ValidationError

from spanseed.engine.records import EntityType
from spanseed.storage import cache, pool
from spanseed.storage.project import Project

_WANTED_SECONDS = 5  # the page asks again and again for as long as it waits


class Preview(BaseModel):
    of: EntityType
    phrases: list[tuple[str, int]]  # the most frequent first
    sentences: int  # that were read
    finished: bool
    texts: tuple[int, ...]  # the stamp of the project's sentences at the time


def ask_for(project: Project, draft: EntityType) -> None:
    cache.write_note(project, "preview-wanted", [time.time(), *astuple(draft)])


def wanted(project: Project) -> EntityType | None:
    moment, *fields = cache.read_note(project, "preview-wanted", [0])
    return EntityType(*fields) if abs(time.time() - moment) < _WANTED_SECONDS else None


def latest(project: Project, draft: EntityType) -> Preview | None:
    try:
        found = Preview.model_validate(cache.read_note(project, "preview"))
    except ValidationError:
        return None
    with project.reading() as db:
        return found if (found.of, found.texts) == (draft, pool.stamp(db)) else None


def publish(project: Project, preview: Preview) -> None:
    cache.write_note(project, "preview", preview.model_dump())
