"""Accepting and correcting suggestions."""

import streamlit as st

from spanseed.ui.editor.component import span_editor
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.queue_controls import order_choice, status_filter
from spanseed.workflows.annotation import editor
from spanseed.workflows.projects import entity_types
from spanseed.workflows.records import Order, Project, Queue
from spanseed.workflows.training import adapting


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    job = adapting.latest_job(project)
    working = bool(job and job.active)
    names = entity_types.names(project)
    if not (working or editor.has_suggestions(project)):
        st.info("There are no suggestions yet. They come once you have labelled a few sentences.")
        job_status(project, job, with_curve=False)
        next_step("Label", "Label sentences")
        return

    st.write("Go through the sentences that a model has read.")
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
