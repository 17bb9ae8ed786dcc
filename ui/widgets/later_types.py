"""The notice for sentences that were confirmed before a type was added."""

import streamlit as st

from spanseed.storage import labels, types
from spanseed.storage.project import Project
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.text import counted, literal


def later_types_notice(project: Project, consequence: str) -> None:
    """For the oldest such type. Once that is dealt with, the next one has its turn."""
    with project.reading() as db:
        unchecked, names = labels.unchecked_by_type(db), types.names_by_id(db)
    if unchecked:
        type_id = min(unchecked)
        sentences, name = counted(unchecked[type_id], "sentence"), literal(names[type_id])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"You confirmed {sentences} before you added {name}. {consequence}")
            if st.button("Check them"):
                go_to("Label", type=type_id)
