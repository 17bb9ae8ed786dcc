"""Accepting and correcting suggestions."""

import streamlit as st

from spanseed.storage import predictions, runs, types
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.span_editor import span_editor, status_filter
from spanseed.workflows import adapting


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    job = adapting.latest_job(project)
    working = bool(job and job.active)
    with project.reading() as db:
        names = types.names_by_id(db)
        possible = working or runs.current(db) is not None or predictions.any_stored(db)
    if not possible:
        st.info("There are no suggestions yet. Adapt a model, and they will appear here.")
        job_status(project, job, with_curve=False)
        next_step("Adapt", "Adapt the model")
        return

    st.write("Accept or correct each sentence. All that you accept teaches the next model.")
    with st.container(horizontal=True, gap="medium"):
        statuses = status_filter("visible")
        type_ids = st.multiselect(
            "With type",
            names,
            format_func=names.__getitem__,
            placeholder="All sentences",
            width=300,
        )
        low, high = st.slider("Model’s confidence", 0, 100, (0, 100), 5, "%d%%", width=260)
    queue = Queue(
        statuses=statuses, suggestions=True, type_ids=type_ids, confidence=(low / 100, high / 100)
    )
    waiting = "Waiting for the model. Its suggestions appear here as they come."
    done = "No more sentences match. Change the filters, adapt again, or export."
    span_editor(project, queue, when_empty=waiting if working else done)

    job_status(project, job, with_curve=False)
    with st.container(horizontal=True):
        next_step("Adapt", "Adapt again with what you reviewed", primary=False)
        next_step("Export", "Next: export", primary=False)
