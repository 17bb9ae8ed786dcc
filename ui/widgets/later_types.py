"""The notice for sentences that were confirmed without a type, such as one added later."""

import streamlit as st

from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.text import counted, literal
from spanseed.workflows.projects import entity_types
from spanseed.workflows.projects.overview import unchecked_by_type
from spanseed.workflows.records import Project


def later_types_notice(project: Project, consequence: str) -> None:
    """For the oldest such type. Once that is dealt with, the next one has its turn."""
    unchecked, names = unchecked_by_type(project), entity_types.names(project)
    if unchecked:
        type_id = min(unchecked)
        sentences, name = counted(unchecked[type_id], "sentence"), literal(names[type_id])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"You confirmed {sentences} without looking for {name}. {consequence}")
            if st.button("Check them"):
                go_to("Label", type=type_id)
