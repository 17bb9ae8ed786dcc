"""The notice for sentences that were confirmed before a type was added."""

import streamlit as st

from spanseed.storage import labels
from spanseed.storage.project import Project
from spanseed.ui.widgets.text import counted


def later_types_notice(project: Project, consequence: str) -> None:
    with project.reading() as db:
        count = labels.confirmed_before_newest_type(db)
    if count:
        st.warning(
            f"You confirmed {counted(count, 'sentence')} before adding your newest type. "
            f"{consequence} To check them, choose Confirmed under Label and accept each again."
        )
