"""Labelling sentences, with suggestions that learn from each decision."""

from typing import NamedTuple

import streamlit as st

from spanseed.engine.evaluation.intervals import MIN_SENTENCES
from spanseed.engine.records import Status
from spanseed.ui import identity
from spanseed.ui.editor.component import span_editor
from spanseed.ui.navigation import (
    go_to,
    is_open,
    needs_types_and_texts,
    next_step,
    number_in_address,
)
from spanseed.ui.widgets.document_filter import current_filter, document_filter
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.queue_controls import queue_controls
from spanseed.ui.widgets.text import literal, styled
from spanseed.workflows.annotation import editor
from spanseed.workflows.projects import documents, entity_types
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import ANY_STATUS, DocumentFilter, Order, Project, Queue, Role
from spanseed.workflows.training import adapting


class _Assignment(NamedTuple):
    """Particular sentences that another page sent the person here for."""

    queue: Queue
    instruction: str
    when_done: str
    page: str  # where to go then


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    if document_id := number_in_address("document"):
        _document(project, document_id)
    elif assignment := _assignment(project):
        st.write(assignment.instruction)
        span_editor(project, assignment.queue, when_empty=assignment.when_done)
        back = "Go on labelling" if assignment.page == "Label" else f"Back to {assignment.page}"
        next_step(assignment.page, back, primary=False)
    else:
        _usual_queue(project)


def show_review(project: Project) -> None:
    """The same queue, of the sentences that a model has read. Adapt leads here."""
    if needs_types_and_texts(project):
        return
    job = adapting.latest_job(project)
    working = bool(job and job.active)
    if working or editor.has_suggestions(project):
        st.write("Go through the sentences that a model has read.")
        waiting = "Waiting for the model. Its suggestions appear here as they come."
        done = "No more sentences match. Change the filters, or adapt to have all your texts read."
        queue = queue_controls(project, Overview.of(project), reviewing=True)
        span_editor(project, queue, when_empty=waiting if working else done)
    else:
        st.info("There are no suggestions yet. They come once you have labelled a few sentences.")
        next_step("Label", "Label sentences")
    if is_open("Adapt"):
        job_status(project, job, with_curve=False)
    with st.container(horizontal=True):
        next_step("Adapt", "Adapt with what you reviewed", primary=False)
        next_step("Quality", "How good is it?", primary=False)
        next_step("Export", "Next: export", primary=False)


def _usual_queue(project: Project) -> None:
    overview = Overview.of(project)
    st.write("See that **every** entity is marked, then accept. Suggestions learn from each one.")
    queue, advice = queue_controls(project, overview, reviewing=False), ""
    then = "Go back with ↑ to look over yours."
    if is_open("Adapt"):
        then = "Go back with ↑, or go on to the next step."
        advice = "Every type has enough examples to adapt the model."
        if overview.check_set.labelled < MIN_SENTENCES:
            advice += " To learn how good it is, label a check set under Quality."
    span_editor(
        project,
        queue,
        when_empty="No more sentences match your search."
        if queue.search.strip()
        else f"No more sentences here. {then}",
        advice=advice,
    )
    later_types_notice(project, "Until you check them, they teach only your other types.")
    with st.container(horizontal=True):
        next_step("Adapt", "Next: adapt the model", primary=False)
        next_step("Quality", "Am I done?", primary=False)


def _document(project: Project, document_id: int) -> None:
    entry = documents.entry_sentence(project, document_id)
    following = documents.next_open(project, current_filter(project), document_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        styled(documents.titles(project, [document_id]).get(document_id, ""), "name")
        if st.button("Next document", disabled=not following, icon=":material/arrow_forward:"):
            go_to("Label", document=following or 0)
        if st.button("Leave the document", type="tertiary"):
            go_to("Label")
    if entry is None:
        st.info("There is no such document in this project.")
    else:
        queue = Queue(documents=DocumentFilter(document_id=document_id))
        span_editor(project, queue, when_empty="This document is done.", open_at=entry)


def _assignment(project: Project) -> _Assignment | None:
    names = entity_types.names(project)
    settled = identity.role().includes(Role.REVIEWER)
    if settled and number_in_address("adjudicate"):
        within = document_filter(project, "adjudicate")
        return _Assignment(
            Queue(statuses=[Status.DISPUTED], settled=True, documents=within),
            "People labelled these differently. Click a version, or press `,` or `.` for it. Edit "
            "if need be, and accept. Their own labels stay as they are.",
            f"No more sentences are disputed{' in these documents' if within else ''}, unless you "
            "skipped some.",
            "Agreement",
        )
    if number_in_address("check"):
        return _Assignment(
            Queue(check_set=True, order=Order.RANDOM),
            "These are **check sentences**, drawn at random. Mark every entity without "
            "suggestions, and they will show how good the suggestions are.",
            "That was the last check sentence. Quality has the result.",
            "Quality",
        )
    if sentence_id := number_in_address("sentence"):
        return _Assignment(
            Queue(statuses=ANY_STATUS, ids=[sentence_id], settled=settled),
            "Change the labels if they are wrong. Every change is saved at once.",
            "That is all. Go back with ↑, or return to Quality.",
            "Quality",
        )
    if (type_id := number_in_address("type") or 0) in names:
        return _Assignment(
            Queue(statuses=[Status.CONFIRMED], unchecked_for=type_id, settled=settled),
            f"You confirmed these without looking for **{literal(names[type_id])}**. "
            "Mark only that type, then accept.",
            "No more sentences here. All have been checked for this type.",
            "Label",
        )
    return None
