"""Labelling sentences from nothing."""

import streamlit as st

from spanseed.storage import runs
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.span_editor import span_editor, status_filter
from spanseed.workflows.labelling import EXAMPLES_WANTED


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    with project.reading() as db:
        has_model = runs.current(db) is not None
    guidance, choice = st.columns([5, 3], vertical_alignment="center")
    guidance.write(
        "Mark **every** entity in the sentence, then accept it. "
        f"About {EXAMPLES_WANTED} examples of each type are enough to start."
    )
    with choice.container(horizontal_alignment="right"):
        statuses = status_filter("collapsed")
    span_editor(
        project,
        Queue(statuses=statuses),
        when_empty="No more sentences here. Go back with ↑, or go on to the next step.",
        advice="" if has_model else "Every type has enough examples. You can adapt the model now.",
    )
    if has_model:
        next_step("Review", "Quicker: review the model’s suggestions", primary=False)
    else:
        next_step("Adapt", "Next: adapt the model", primary=False)
