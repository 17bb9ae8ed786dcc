"""The distinct entities and their concepts, and labelling a term everywhere at once."""

from collections.abc import Mapping, Sequence

import streamlit as st

from spanseed.engine.formats.term_list import MAX_TERM_LENGTH
from spanseed.ui import identity
from spanseed.ui.navigation import needs_types_and_texts
from spanseed.ui.widgets.bulk_actions import last_bulk_action, occurrence_table
from spanseed.ui.widgets.document_filter import document_filter
from spanseed.ui.widgets.entity_overview import entity_overview
from spanseed.ui.widgets.term_lists import term_list_panel
from spanseed.ui.widgets.text import counted, limited, percent
from spanseed.ui.widgets.vocabulary import vocabulary_panel
from spanseed.workflows.annotation import bulk
from spanseed.workflows.projects import entity_types
from spanseed.workflows.records import DocumentFilter, Group, Project, Role

_ENTITIES, _GROUPS, _FIND = _WAYS = ("Entities", "Suggested terms", "Find a term")
_LISTS, _VOCABULARY = _OWNERS_WAYS = ("Term lists", "Vocabulary")
_MOST_GROUPS = 200


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    types = {one.id: one for one in entity_types.all_types(project)}
    names = {number: one.name for number, one in types.items()}
    ways = _WAYS + _OWNERS_WAYS if identity.role() is Role.OWNER else _WAYS
    way = st.segmented_control(
        "Start from", ways, default=_ENTITIES, required=True, label_visibility="collapsed"
    )
    if way == _VOCABULARY:
        vocabulary_panel(project, names)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = None if way in (_ENTITIES, _GROUPS) else 0
        type_id = st.selectbox(
            "Type", names, usual, names.__getitem__, placeholder="Any", width=220
        )
        typed = st.text_input("Term").strip() if way in (_ENTITIES, _FIND) else ""
        within = document_filter(project, "terms")
    term = limited(typed, MAX_TERM_LENGTH, "A term")
    if way == _ENTITIES:
        entity_overview(project, types, type_id, term, within)
        return
    last_bulk_action(project)
    if way == _GROUPS:
        _groups(
            project,
            bulk.frequent_suggestions(project, type_id, _MOST_GROUPS, within),
            names,
            within,
        )
    elif type_id and way == _LISTS:
        term_list_panel(project, type_id, names[type_id], within)
    elif type_id and term:
        occurrence_table(project, bulk.occurrences(project, [term], type_id, within), f"“{term}”")


@st.fragment
def _groups(
    project: Project, largest: Sequence[Group], names: Mapping[int, str], within: DocumentFilter
) -> None:
    """As a fragment, the list stays put while the model changes its mind."""
    if not largest:
        st.info("There are no open suggestions. They come as you label, or when you adapt.")
        return

    def title(group: Group) -> str:
        size = ("about " if group.estimated else "") + counted(group.size, "occurrence")
        return f"{group.text} · {names[group.type_id]} · {size} · {percent(group.score)} sure"

    group = st.selectbox("Suggested term, the most frequent first", largest, format_func=title)
    st.caption(f"These are only the suggested occurrences. “{_FIND}” shows them all.")
    occurrence_table(project, bulk.in_group(project, group, within), f"“{group.text}”")
