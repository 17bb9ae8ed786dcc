"""Choosing how sure the model must be, by what the check set says that will give."""

import streamlit as st

from spanseed.storage import settings
from spanseed.storage.project import Project
from spanseed.ui.widgets.text import in_range, percent
from spanseed.workflows.checking import Assessment


def threshold(project: Project) -> float:
    """It is kept with the project, so that Quality and Export agree."""
    with project.reading() as db:
        usual, comparison = (
            float(settings.get(db, "min_score", "0")),
            Assessment.read(db).comparison,
        )
    key = f"threshold-{project.folder.name}"
    st.session_state.setdefault(key, round(100 * usual))
    label = "Keep suggestions with a confidence of at least"
    chosen = st.slider(label, 0, 95, step=5, format="%d%%", key=key) / 100
    if chosen != usual:
        with project.writing() as db:
            settings.put(db, "min_score", str(chosen))
    if precision := comparison.precision_above(chosen):
        st.write(
            f"This keeps **{percent(comparison.share_above(chosen))}** of the suggestions. "
            f"Expect **{in_range(precision)}** of those to be right."
        )
    elif comparison.precision_above(0.0):
        st.caption("Too few suggestions in the check set are this sure to say how many are right.")
    else:
        st.caption("To learn how many of them are right, label check sentences under Quality.")
    return chosen
