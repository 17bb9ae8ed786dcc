"""Putting the span editor on a page. Its code is in `editor/`, served as plain ES modules."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from spanseed.storage import batches, settings, types
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.ui.routes import SCRIPTS
from spanseed.ui.widgets.bulk_actions import find_everywhere, last_bulk_action
from spanseed.ui.widgets.sentence_history import RESTORED_KEY, sentence_history
from spanseed.workflows.home import author
from spanseed.workflows.labelling import EXAMPLES_WANTED


def span_editor(project: Project, queue: Queue, *, when_empty: str, advice: str = "") -> None:
    """`advice` shows once every type has enough examples."""
    with project.reading() as db:
        stored, bulk_stamp = types.all_types(db), batches.stamp(db)
    data = _address(project) | {
        "queue": asdict(queue),
        "types": [asdict(entity_type) for entity_type in stored],
        "author": author(),
        "examplesWanted": EXAMPLES_WANTED,
        "whenEmpty": when_empty,
        "advice": advice,
        "outsideChanges": bulk_stamp + st.session_state.get(RESTORED_KEY, 0),
    }
    key = f"editor-{data['uid']}-{queue.predicted}"
    result = _editor()(
        key=key, data=data, on_find_change=lambda: None, on_history_change=lambda: None
    )
    last_bulk_action(project, only_if_new=True)
    if term := result.get("find"):
        find_everywhere(project, str(term["text"]), int(term["type"]))
    elif sentence_id := result.get("history"):
        sentence_history(project, int(sentence_id))


def courier(project: Project) -> None:
    """Sends any decisions that a closed tab left behind, whichever page is opened next."""
    _courier()(key="courier", data=_address(project))


def _address(project: Project) -> dict[str, Any]:
    with project.reading() as db:
        return {"project": project.folder.name, "uid": settings.get(db, "uid")}


@cache
def _editor() -> ComponentRenderer:
    assets = files(__package__) / "editor"
    return st.components.v2.component(
        "span_editor",
        html=(assets / "editor.html").read_text("utf-8"),
        css=(assets / "editor.css").read_text("utf-8"),
        js=_loader("editor.js", "mount(parentElement, data, setTriggerValue)"),
    )


@cache
def _courier() -> ComponentRenderer:
    return st.components.v2.component("courier", js=_loader("line.js", "lineTo(data)"))


def _loader(module: str, call: str) -> str:
    return f"""export default function ({{ parentElement, data, setTriggerValue }}) {{
        import(location.origin + "{SCRIPTS}/{module}").then((module) => module.{call});
    }}"""
