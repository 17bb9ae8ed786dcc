"""Labelling sentences, with suggestions that learn from each decision."""

from typing import NamedTuple

import streamlit as st

from spanseed.engine.evaluation.intervals import MIN_SENTENCES
from spanseed.engine.records import Status
from spanseed.ui.editor.component import span_editor
from spanseed.ui.navigation import needs_types_and_texts, next_step, number_in_address
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.queue_controls import order_choice, status_filter
from spanseed.ui.widgets.text import limited, literal
from spanseed.workflows.projects import entity_types
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import ANY_STATUS, Order, Project, Queue

_MAX_SEARCH_LENGTH = 200


class _Assignment(NamedTuple):
    """Particular sentences that another page sent the person here for."""

    queue: Queue
    instruction: str
    when_done: str
    page: str  # where to go then


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    if assignment := _assignment(project):
        st.write(assignment.instruction)
        span_editor(project, assignment.queue, when_empty=assignment.when_done)
        back = "Back to Quality" if assignment.page == "Quality" else "Go on labelling"
        next_step(assignment.page, back, primary=False)
    else:
        _usual_queue(project)


def _usual_queue(project: Project) -> None:
    has_check_set = Overview.of(project).check_set.labelled >= MIN_SENTENCES
    st.write("See that **every** entity is marked, then accept. Suggestions learn from each one.")
    with st.container(horizontal=True, vertical_alignment="center"):
        statuses, order = status_filter("collapsed"), order_choice(Order.USEFUL, "collapsed")
        search = st.text_input(
            "Search",
            placeholder="Search for words, or a “whole phrase”",
            key="search",  # the editor takes the keys back from it after Enter
            icon=":material/search:",
            label_visibility="collapsed",
        )
    span_editor(
        project,
        Queue(
            statuses=statuses, order=order, search=limited(search, _MAX_SEARCH_LENGTH, "A search")
        ),
        when_empty="No more sentences match your search."
        if search.strip()
        else "No more sentences here. Go back with ↑, or go on to the next step.",
        advice="Every type has enough examples to adapt the model."
        + ("" if has_check_set else " To learn how good it is, label a check set under Quality."),
    )
    later_types_notice(project, "Until you check them, they teach only your other types.")
    with st.container(horizontal=True):
        next_step("Adapt", "Next: adapt the model", primary=False)
        next_step("Quality", "Am I done?", primary=False)


def _assignment(project: Project) -> _Assignment | None:
    names = entity_types.names(project)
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
            Queue(statuses=ANY_STATUS, ids=[sentence_id]),
            "Change the labels if they are wrong. Every change is saved at once.",
            "That is all. Go back with ↑, or return to Quality.",
            "Quality",
        )
    if (type_id := number_in_address("type") or 0) in names:
        return _Assignment(
            Queue(statuses=[Status.CONFIRMED], unchecked_for=type_id),
            f"You confirmed these without looking for **{literal(names[type_id])}**. "
            "Mark only that type, then accept.",
            "No more sentences here. All have been checked for this type.",
            "Label",
        )
    return None
