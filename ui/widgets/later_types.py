"""The notice for sentences that were confirmed before a type was added."""

import streamlit as st

from spanseed.storage import labels
from spanseed.storage.project import Project
from spanseed.ui.navigation import page
from spanseed.ui.widgets.span_editor import STATUS_KEY
from spanseed.ui.widgets.text import counted, literal


def later_types(project: Project) -> tuple[str, str] | None:
    """How many sentences, and which types, as Markdown."""
    with project.reading() as db:
        unchecked = labels.unchecked_by_type(db)
    if not unchecked:
        return None
    return counted(max(unchecked.values()), "sentence"), literal(", ".join(unchecked))


def later_types_notice(project: Project, consequence: str) -> None:
    if unchecked := later_types(project):
        sentences, names = unchecked
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"You confirmed {sentences} before you added {names}. {consequence}")
            if st.button("Check them"):
                st.session_state[STATUS_KEY] = "Confirmed"
                st.switch_page(page("Label"))
