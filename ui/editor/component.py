"""Putting the span editor on a page."""

from dataclasses import asdict
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from spanseed.engine.records import MAX_DEPTH
from spanseed.ui import identity
from spanseed.ui.editor.routes import STATIC_FOLDER, STATIC_URL
from spanseed.ui.widgets.bulk_actions import find_everywhere, last_bulk_action
from spanseed.ui.widgets.sentence_history import sentence_history
from spanseed.workflows.annotation.editor import EXAMPLES_WANTED
from spanseed.workflows.concepts import choosing
from spanseed.workflows.projects import catalog, entity_types, preferences
from spanseed.workflows.records import Project, Queue, Role


def span_editor(
    project: Project, queue: Queue, *, when_empty: str, advice: str = "", open_at: int | None = None
) -> None:
    """`advice` shows once every type has enough examples.

    With `open_at`, a sentence's id, the editor begins with that sentence's whole document.
    """
    actor = identity.actor(project)
    if may_review := actor.may(Role.REVIEWER):
        last_bulk_action(project, only_if_new=True)
    data = _address(project) | {
        "queue": asdict(queue),
        "types": [asdict(entity_type) for entity_type in entity_types.all_types(project)],
        "author": actor.name,
        "mayReview": may_review,
        "onTeamServer": actor.on_team_server,
        "nested": preferences.is_nested(project),
        "maxDepth": MAX_DEPTH,
        "hasVocabulary": choosing.vocabulary_size(project) > 0,
        "openAt": open_at,
        "examplesWanted": EXAMPLES_WANTED,
        "whenEmpty": when_empty,
        "advice": advice,
    }
    key = f"editor-{data['uid']}-{queue.predicted}"
    result = _editor()(
        key=key, data=data, on_find_change=lambda: None, on_history_change=lambda: None
    )
    if may_review and (term := result.get("find")):
        find_everywhere(project, str(term["text"]), int(term["type"]))
    elif sentence_id := result.get("history"):
        sentence_history(project, int(sentence_id), settled=queue.settled)


def flush_outbox(project: Project) -> None:
    """Send any decisions that a closed tab left in the browser, whichever page is opened next."""
    _outbox()(key="outbox", data=_address(project))


def _address(project: Project) -> dict[str, Any]:
    person = identity.actor(project).person
    return {"project": project.folder.name, "uid": catalog.uid_of(project), "person": person}


@cache
def _editor() -> ComponentRenderer:
    return st.components.v2.component(
        "span_editor",
        html=(STATIC_FOLDER / "editor.html").read_text("utf-8"),
        css=(STATIC_FOLDER / "editor.css").read_text("utf-8"),
        js=_loader("editor.js", "mount(parentElement, data, setTriggerValue)"),
    )


@cache
def _outbox() -> ComponentRenderer:
    return st.components.v2.component("outbox", js=_loader("outbox.js", "outboxOf(data)"))


def _loader(module: str, call: str) -> str:
    return f"""export default function ({{ parentElement, data, setTriggerValue }}) {{
        import(location.origin + "{STATIC_URL}/{module}").then((module) => module.{call});
    }}"""
