"""Labelling sentences, with suggestions that learn from each decision."""

from typing import NamedTuple

import streamlit as st

from spanseed.engine.quality import MIN_SENTENCES
from spanseed.engine.records import Status
from spanseed.storage import checks, types
from spanseed.storage.project import Project
from spanseed.storage.queues import ANY_STATUS, Order, Queue
from spanseed.ui.navigation import needs_types_and_texts, next_step, number_in_address
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.queue_controls import order_choice, status_filter
from spanseed.ui.widgets.span_editor import span_editor
from spanseed.ui.widgets.text import literal

_MAX_SEARCH_LENGTH = 200


class _Errand(NamedTuple):
    """Particular sentences that another page sent the person here for."""

    queue: Queue
    instruction: str
    when_done: str
    page: str  # where to go then


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    if errand := _errand(project):
        st.write(errand.instruction)
        span_editor(project, errand.queue, when_empty=errand.when_done)
        back = "Back to Quality" if errand.page == "Quality" else "Go on labelling"
        next_step(errand.page, back, primary=False)
    else:
        _usual_queue(project)


def _usual_queue(project: Project) -> None:
    with project.reading() as db:
        has_check_set = checks.size(db).labelled >= MIN_SENTENCES
    st.write("Mark **every** entity, then accept. The suggestions learn from each sentence.")
    with st.container(horizontal=True, vertical_alignment="center"):
        statuses, order = status_filter("collapsed"), order_choice(Order.USEFUL, "collapsed")
        search = st.text_input(
            "Search",
            placeholder="Search for words, or a “whole phrase”",
            max_chars=_MAX_SEARCH_LENGTH,
            icon=":material/search:",
            label_visibility="collapsed",
        )
    span_editor(
        project,
        Queue(statuses=statuses, order=order, search=search),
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


def _errand(project: Project) -> _Errand | None:
    with project.reading() as db:
        names = types.names_by_id(db)
    if number_in_address("check"):
        return _Errand(
            Queue(check_set=True, order=Order.RANDOM),
            "These are **check sentences**, drawn at random. Mark every entity without "
            "suggestions, and they will show how good the suggestions are.",
            "That was the last check sentence. Quality has the result.",
            "Quality",
        )
    if sentence_id := number_in_address("sentence"):
        return _Errand(
            Queue(statuses=ANY_STATUS, ids=[sentence_id]),
            "Change the labels if they are wrong. Every change is saved at once.",
            "That is all. Go back with ↑, or return to Quality.",
            "Quality",
        )
    if (type_id := number_in_address("type") or 0) in names:
        return _Errand(
            Queue(statuses=[Status.CONFIRMED], unchecked_for=type_id),
            f"You confirmed these before you added **{literal(names[type_id])}**. "
            "Mark only that type, then accept.",
            "No more sentences here. All have been checked for this type.",
            "Label",
        )
    return None
