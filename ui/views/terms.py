"""Labelling a term everywhere at once."""

from collections.abc import Mapping, Sequence

import streamlit as st

from spanseed.engine.formats.term_list import MAX_TERM_LENGTH
from spanseed.ui.navigation import needs_types_and_texts
from spanseed.ui.widgets.bulk_actions import last_bulk_action, occurrence_table
from spanseed.ui.widgets.term_lists import term_list_panel
from spanseed.ui.widgets.text import counted, limited, percent
from spanseed.workflows.annotation import bulk
from spanseed.workflows.projects import entity_types
from spanseed.workflows.records import Group, Project

_GROUPS, _FIND, _LISTS = _WAYS = ("Suggested terms", "Find a term", "Term lists")
_MOST_GROUPS = 200


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write("See every occurrence of a term, and label or reject them together.")
    names = entity_types.names(project)
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    way = controls.segmented_control(
        "Start from", _WAYS, default=_GROUPS, required=True, label_visibility="collapsed"
    )
    last_bulk_action(project)
    if way == _GROUPS:
        only = controls.selectbox(
            "Type", names, None, names.__getitem__, placeholder="Any", width=220
        )
        _groups(project, bulk.frequent_suggestions(project, only, _MOST_GROUPS), names)
        return
    type_id = controls.selectbox("Type", names, format_func=names.__getitem__, width=220)
    if way == _LISTS:
        term_list_panel(project, type_id, names[type_id])
    elif term := limited(controls.text_input("Term").strip(), MAX_TERM_LENGTH, "A term"):
        occurrence_table(project, bulk.occurrences(project, [term], type_id), f"“{term}”")


@st.fragment
def _groups(project: Project, largest: Sequence[Group], names: Mapping[int, str]) -> None:
    """As a fragment, the list stays put while the model changes its mind."""
    if not largest:
        st.info("There are no open suggestions. They come as you label, or when you adapt.")
        return

    def title(group: Group) -> str:
        size = "about " * group.estimated + counted(group.size, "occurrence")
        return f"{group.text} · {names[group.type_id]} · {size} · {percent(group.score)} sure"

    group = st.selectbox("Suggested term, the most frequent first", largest, format_func=title)
    st.caption(f"These are only the suggested occurrences. “{_FIND}” shows them all.")
    occurrence_table(project, bulk.in_group(project, group), f"“{group.text}”")
