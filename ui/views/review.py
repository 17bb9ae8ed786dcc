"""Accepting and correcting suggestions."""

import streamlit as st

from spanseed.storage import labels, predictions, runs, types
from spanseed.storage.project import Project
from spanseed.storage.queues import Order, Queue
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.queue_controls import order_choice, status_filter
from spanseed.ui.widgets.span_editor import span_editor
from spanseed.workflows import adapting, live


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    job = adapting.latest_job(project)
    working = bool(job and job.active)
    with project.reading() as db:
        names = types.names_by_id(db)
        possible = working or runs.current(db) is not None or predictions.any_stored(db)
        possible = possible or (live.is_on(db) and bool(labels.examples_by_type(db)))
    if not possible:
        st.info("There are no suggestions yet. They come once you have labelled a few sentences.")
        job_status(project, job, with_curve=False)
        next_step("Label", "Label sentences")
        return

    st.write("Go through the sentences that a model has read, from where you last stopped.")
    with st.container(horizontal=True, gap="medium"):
        statuses, order = status_filter("visible"), order_choice(Order.DOCUMENT, "visible")
        type_ids = st.multiselect(
            "With type", names, format_func=names.__getitem__, placeholder="Any", width=210
        )
        low, high = st.slider("Model’s confidence", 0, 100, (0, 100), 5, "%d%%", width=200)
    queue = Queue(
        statuses=statuses,
        order=order,
        predicted=True,
        type_ids=type_ids,
        confidence=(low / 100, high / 100),
    )
    waiting = "Waiting for the model. Its suggestions appear here as they come."
    done = "No more sentences match. Change the filters, or adapt to have all your texts read."
    span_editor(project, queue, when_empty=waiting if working else done)

    job_status(project, job, with_curve=False)
    with st.container(horizontal=True):
        next_step("Adapt", "Adapt with what you reviewed", primary=False)
        next_step("Quality", "How good is it?", primary=False)
        next_step("Export", "Next: export", primary=False)
