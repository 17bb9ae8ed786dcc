"""Choices that are kept with a project."""

import json
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.text.sentences import language_code
from spanseed.storage import labels, predictions, settings
from spanseed.storage.project import Project


def is_nested(project: Project) -> bool:
    with project.reading() as db:
        return settings.is_nested(db)


def reading_options(project: Project) -> ReadOptions:
    """How files are read for this project, unless the person says otherwise."""
    with project.reading() as db:
        language = settings.get(db, "text_language")
        return ReadOptions(nested=settings.is_nested(db), language=language or None)


def set_language(project: Project, language: str) -> None:
    """For the texts that are added from now on. Stored sentences stay as they are."""
    with project.writing() as db:
        settings.put(db, "text_language", language_code(language))


def set_nested(project: Project, *, on: bool) -> None:
    with project.writing() as db:
        if not on and labels.any_overlap(db):
            raise SpanseedError("Some labels overlap, so this stays on: no label is ever lost.")
        settings.put(db, "nested", "on" if on else "off")
        if not on:
            predictions.drop_nested(db)


def export_choices(project: Project) -> dict[str, Any]:
    with project.reading() as db:
        return dict(json.loads(settings.get(db, "export", "{}")))


def remember_export_choice(project: Project, name: str, value: Any) -> None:
    with project.writing() as db:
        choices = json.loads(settings.get(db, "export", "{}")) | {name: value}
        settings.put(db, "export", json.dumps(choices))
