"""Showing a term's occurrences in their context, acting on all of them, and undoing that."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from spanseed.ui import identity
from spanseed.ui.widgets.text import counted, literal, showing_errors
from spanseed.workflows.annotation import bulk
from spanseed.workflows.annotation.bulk import Occurrence
from spanseed.workflows.projects import entity_types
from spanseed.workflows.records import Project

_NEW_KEY, _MESSAGE_KEY = "bulk-new", "bulk-message"
_ROW_PIXELS, _ROWS_IN_VIEW = 35, 10


@st.dialog("Label it everywhere?", width="large")
def find_everywhere(project: Project, term: str, type_id: int) -> None:
    occurrence_table(project, bulk.occurrences(project, [term], type_id), f"“{term}”")


@st.fragment
def occurrence_table(project: Project, shown: Sequence[Occurrence], subject: str) -> None:
    """A fragment keeps its arguments, so a click acts on the very list that was on the screen."""
    name = entity_types.names(project).get(shown[0].span.type_id) if shown else None
    if name is None:
        st.info(f"No unlabelled occurrence of {literal(subject)} is left.")
        return
    key = f"places-{hash(tuple(shown))}"
    first = "The first " if len(shown) == bulk.MOST_SHOWN else ""
    amount = f"{first}{counted(len(shown), 'occurrence')} of {literal(subject)}"
    st.write(f"{amount}. Untick any that you want to leave out.")
    ticked = _ticked(shown, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        accept = st.button(
            f"Label {len(ticked):,} as {literal(name)}",
            key=f"{key}-yes",
            type="primary",
            disabled=not ticked,
        )
        reject = st.button(f"Reject {len(ticked):,}", key=f"{key}-no", disabled=not ticked)
        st.caption("The rest of each sentence stays unchecked. You can undo this.")
    if accept or reject:

        def title(count: int) -> str:
            amount = f"{counted(count, 'occurrence')} of {subject}"
            return f"Labelled {amount} as {name}." if accept else f"Rejected {amount}."

        with showing_errors():
            changed = bulk.apply(
                project, ticked, accept=accept, title=title, author=identity.actor(project).name
            )
            if overtaken := len(ticked) - changed:
                st.session_state[_MESSAGE_KEY] = (
                    f"{counted(overtaken, 'occurrence')} had been decided meanwhile."
                )
            st.session_state[_NEW_KEY] = bulk.latest(project)
            st.rerun()


def last_bulk_action(project: Project, *, only_if_new: bool = False) -> None:
    batch = bulk.latest(project)
    with st.container():  # always there, so that what follows keeps its place and its state
        if message := st.session_state.pop(_MESSAGE_KEY, None):
            st.info(message)
        if batch is None or (only_if_new and batch != st.session_state.get(_NEW_KEY)):
            return
        with st.container(horizontal=True, vertical_alignment="center"), showing_errors():
            st.success(literal(batch.title), icon=":material/done_all:")
            if st.button("Undo this", key=f"undo-{batch.id}", icon=":material/undo:"):
                kept = bulk.undo(project, batch.id, identity.actor(project).name)
                note = (
                    f" {counted(kept, 'occurrence')} stayed, as you have worked there since."
                    if kept
                    else ""
                )
                st.session_state[_MESSAGE_KEY] = f"Undone: {literal(batch.title)}{note}"
                st.rerun()


def _ticked(shown: Sequence[Occurrence], key: str) -> list[Occurrence]:
    table = pd.DataFrame(
        [(True, place.before, place.text, place.after) for place in shown],
        columns=["Include", "Before", "Words", "After"],
    )
    edited = st.data_editor(
        table,
        key=key,
        hide_index=True,
        disabled=["Before", "Words", "After"],
        height=_ROW_PIXELS * (1 + min(len(shown), _ROWS_IN_VIEW)) + 3,
        column_config={
            "Include": st.column_config.CheckboxColumn(width=80, pinned=True),
            "Before": st.column_config.TextColumn(alignment="right", width=340),
            "Words": st.column_config.TextColumn(alignment="center"),
            "After": st.column_config.TextColumn(width=340),
        },
    )
    return [place for place, wanted in zip(shown, edited["Include"], strict=True) if wanted]
