"""Choosing which sentences the editor shows, and in what order."""

from dataclasses import replace

import streamlit as st

from spanseed.engine.records import Status
from spanseed.ui import identity
from spanseed.ui.widgets.document_filter import document_filter
from spanseed.ui.widgets.text import limited
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import ANY_STATUS, Order, Project, Queue, Role

_OWN = {
    "To do": Queue(),
    "Skipped": Queue(statuses=[Status.SKIPPED]),
    "Confirmed": Queue(statuses=[Status.CONFIRMED]),
    "Flagged": Queue(statuses=ANY_STATUS, flagged=True),
}
_EVERYBODYS = {
    "Flagged": Queue(statuses=ANY_STATUS, flagged=True, settled=True),
    "Settled": Queue(statuses=[Status.CONFIRMED], settled=True),
}
_ORDERS = {
    Order.USEFUL: "Most useful first",
    Order.SUREST: "Surest first",
    Order.RANDOM: "Random order",
    Order.DOCUMENT: "Document order",
}
_MAX_SEARCH_LENGTH = 200


def queue_controls(project: Project, overview: Overview, *, reviewing: bool) -> Queue:
    """`reviewing` starts with the sentences that a model has read, in the documents' order."""
    is_reviewer = overview.several_people and identity.role().includes(Role.REVIEWER)
    queues, names = (
        _OWN | (_EVERYBODYS if is_reviewer else {}),
        {t.id: t.name for t in overview.types},
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.segmented_control(
            "Show", queues, default="To do", required=True, label_visibility="collapsed"
        )
        usual = list(_ORDERS).index(Order.DOCUMENT if reviewing else Order.USEFUL)
        order = st.selectbox(
            "Order", _ORDERS, usual, _ORDERS.__getitem__, label_visibility="collapsed", width=170
        )
        search = st.text_input(
            "Search",
            placeholder="Words, or a “phrase”",
            key="search",  # the editor takes the keys back from it after Enter
            icon=":material/search:",
            label_visibility="collapsed",
        )
        with st.popover("More", type="tertiary"):
            predicted = st.checkbox("Only sentences that a model has read", reviewing)
            type_ids = st.multiselect(
                "With type", names, format_func=names.__getitem__, placeholder="Any"
            )
            low, high = st.slider("Model’s confidence", 0, 100, (0, 100), 5, "%d%%")
        within = document_filter(project, "review" if reviewing else "label")
    return replace(
        queues[shown or "To do"],
        order=order,
        search=limited(search, _MAX_SEARCH_LENGTH, "A search"),
        predicted=predicted,
        type_ids=type_ids,
        confidence=(low / 100, high / 100),
        documents=within,
    )
