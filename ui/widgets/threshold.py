"""Choosing how sure the model must be, by what the check set says that will give."""

import streamlit as st

from spanseed.engine.evaluation.intervals import Comparison
from spanseed.ui.widgets.text import in_range, percent, showing_errors
from spanseed.workflows.quality import checking
from spanseed.workflows.quality.checking import Assessment
from spanseed.workflows.records import Project


def threshold(project: Project, page: str, comparison: Comparison | None = None) -> float:
    """It is kept with the project, so that Quality and Export agree.

    `comparison` is of the model to speak of, if not the one that made most of the suggestions.
    """
    key = f"threshold-{page}-{project.folder.name}"  # a key that pages share is reset between them

    @showing_errors()
    def save() -> None:
        checking.set_threshold(project, st.session_state[key] / 100)

    label = "Keep suggestions with a confidence of at least"
    saved = round(100 * checking.threshold(project))
    chosen = st.slider(label, 0, 95, saved, 5, "%d%%", key=key, on_change=save) / 100
    if comparison is None:
        comparison = Assessment.of(project).comparison
    if precision := comparison.precision_above(chosen):
        figures = comparison.figures(None, chosen)
        recall = (
            f", and them to cover **{in_range(figures.recall)}** of the entities" if figures else ""
        )
        st.write(
            f"This keeps **{percent(comparison.share_above(chosen))}** of the suggestions. "
            f"Expect **{in_range(precision)}** of those to be right{recall}."
        )
    elif comparison.precision_above(0.0):
        st.caption("Too few suggestions in the check set are this sure to say how many are right.")
    else:
        st.caption("To learn how many of them are right, label check sentences under Quality.")
    return chosen
