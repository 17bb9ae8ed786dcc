"""Putting the span editor on a page. Its code is in `editor/`, served as plain ES modules."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from spanseed.engine.records import Status
from spanseed.storage import settings, types
from spanseed.storage.project import Project
from spanseed.storage.queues import TO_DO, Queue
from spanseed.ui.routes import SCRIPTS
from spanseed.workflows.home import author
from spanseed.workflows.labelling import EXAMPLES_WANTED

STATUS_KEY = "wanted-status"
_STATUSES = {"To do": TO_DO, "Skipped": (Status.SKIPPED,), "Confirmed": (Status.CONFIRMED,)}


def status_filter(label: Literal["visible", "collapsed"]) -> tuple[Status, ...]:
    # Set by another page that leads here; the control itself starts from "To do" on each visit.
    if wanted := st.session_state.pop(STATUS_KEY, None):
        st.session_state[f"status-{label}"] = wanted
    st.session_state.setdefault(f"status-{label}", "To do")
    shown = st.segmented_control(
        "Show", _STATUSES, key=f"status-{label}", required=True, label_visibility=label
    )
    return _STATUSES[shown or "To do"]


def span_editor(project: Project, queue: Queue, *, when_empty: str, advice: str = "") -> None:
    """`advice` shows once every type has enough examples."""
    with project.reading() as db:
        stored = types.all_types(db)
    data = _address(project) | {
        "queue": asdict(queue),
        "types": [asdict(entity_type) for entity_type in stored],
        "author": author(),
        "examplesWanted": EXAMPLES_WANTED,
        "whenEmpty": when_empty,
        "advice": advice,
    }
    _editor()(key=f"editor-{data['uid']}-{queue.suggestions}", data=data)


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
        js=_loader("editor.js", "mount(parentElement, data)"),
    )


@cache
def _courier() -> ComponentRenderer:
    return st.components.v2.component("courier", js=_loader("line.js", "lineTo(data)"))


def _loader(module: str, call: str) -> str:
    return f"""export default function ({{ parentElement, data }}) {{
        import(location.origin + "{SCRIPTS}/{module}").then((module) => module.{call});
    }}"""
