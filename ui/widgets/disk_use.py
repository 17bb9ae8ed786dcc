"""What the project takes on disk, and clearing older runs."""

import streamlit as st

from spanseed.ui.widgets.text import counted, megabytes, showing_errors
from spanseed.workflows.projects import cleanup
from spanseed.workflows.records import Project


def disk_use(project: Project) -> None:
    use, old = cleanup.disk_use(project), cleanup.old_runs(project)
    parts = {
        "texts, labels and suggestions": use.database,
        "models": use.models,
        "backups": use.backups,
        "live suggestions’ cache": use.cache,
    }
    listed = " · ".join(f"{name} {megabytes(size)}" for name, size in parts.items() if size)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"This project takes {megabytes(sum(use))} on disk: {listed}.")
        if old and st.button("Clear old runs", icon=":material/delete_sweep:"):
            _confirm(project, len(old))


@st.dialog("Clear old runs?")
def _confirm(project: Project, count: int) -> None:
    st.write(
        f"The models and replaced suggestions of {counted(count, 'run')} will be deleted, and you "
        "cannot switch back to them. Your labels and the model in use stay."
    )
    with st.container(horizontal=True), showing_errors():
        if st.button("Keep them", type="primary"):
            st.rerun()
        if st.button("Clear them"):
            cleanup.clear_old_runs(project)
            st.rerun()
