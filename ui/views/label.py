"""Labelling sentences from nothing."""

import streamlit as st

from spanseed.engine.records import Status
from spanseed.storage import runs
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.later_types import later_types
from spanseed.ui.widgets.span_editor import span_editor, status_filter
from spanseed.workflows.labelling import EXAMPLES_WANTED


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    with project.reading() as db:
        has_model = runs.current(db) is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "Mark **every** entity, then accept. "
            + (
                "This page shows no suggestions; Review does."
                if has_model
                else f"About {EXAMPLES_WANTED} examples of each type are enough to start."
            ),
            width="stretch",
        )
        statuses = status_filter("collapsed")
    rechecking = False
    if Status.CONFIRMED in statuses and (unchecked := later_types(project)):
        rechecking = st.toggle(f"Only those not yet checked for {unchecked[1]}", value=True)
    span_editor(
        project,
        Queue(statuses=statuses, before_newest_type=rechecking),
        when_empty="No more sentences here. Go back with ↑, or go on to the next step.",
        advice="" if has_model else "Every type has enough examples. You can adapt the model now.",
    )
    if has_model:
        next_step("Review", "Quicker: review the model’s suggestions", primary=False)
    else:
        next_step("Adapt", "Next: adapt the model", primary=False)
