"""What the check set says, or why it cannot say yet."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from spanseed.engine.evaluation.intervals import MIN_ENTITIES, MIN_SENTENCES, Comparison, Figures
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.text import counted, in_range, percent, showing_errors
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.quality import checking
from spanseed.workflows.quality.checking import Assessment
from spanseed.workflows.records import Project

_MEANINGS = {
    "Precision": "of the suggestions are right",
    "Recall": "of your entities are found",
    "F1": "is the balance of the two",
}


def too_little(project: Project, assessment: Assessment) -> None:
    size, scorable = Overview.of(project).check_set, len(assessment.scorable)
    entities = sum(len(sentence.labels) for sentence in assessment.scorable)
    if not size.labelled:
        st.info(
            "To learn how good the suggestions are, label some random sentences without them. "
            "No model ever learns from these check sentences, so they are a fair test."
        )
    elif scorable < MIN_SENTENCES or entities < MIN_ENTITIES:
        st.info(
            f"Too few to give a figure. You have {counted(scorable, 'check sentence')} "
            f"with {counted(entities, 'label')}; it takes {MIN_SENTENCES} sentences and "
            f"{MIN_ENTITIES} labels."
        )
    else:
        st.info(
            f"A model has read {len(assessment.sentences)} of your {scorable} check sentences "
            "so far. It needs some other confirmed sentences to learn from."
        )
    if copies := size.labelled - scorable:
        st.caption(f"Not counted: {copies:,} that the training sentences have too.")
    invitation(project, primary=True)


def invitation(project: Project, *, primary: bool) -> None:
    size = Overview.of(project).check_set
    amount = counted(size.waiting, "check sentence") if size.waiting else "check sentences"
    label = f"Label {'more ' if size.labelled and not size.waiting else ''}{amount}"
    if st.button(label, type="primary" if primary else "secondary"):
        with showing_errors():
            checking.draw_more(project)
            go_to("Label", check=1)


def headline(figures: Figures) -> None:
    intervals = (figures.precision, figures.recall, figures.f1)
    for column, (name, meaning), interval in zip(
        st.columns(3), _MEANINGS.items(), intervals, strict=True
    ):
        with column.container(border=True, gap=None, height="stretch"):
            st.metric(name, percent(interval.value) if interval else "Too few")
            if interval:
                low, high = percent(interval.low), percent(interval.high)
                st.caption(f"{meaning}. Likely {low} to {high}.")


def by_type(comparison: Comparison, examples: Mapping[str, int]) -> None:
    def row(name: str) -> dict[str, object]:
        own = comparison.figures(name)
        intervals = (own.precision, own.recall, own.f1) if own else (None, None, None)
        return {
            "Type": name,
            "Examples learned from": examples[name],
            "In the check set": comparison.entities(name),
        } | {
            column: in_range(interval) if interval else "too few"
            for column, interval in zip(_MEANINGS, intervals, strict=True)
        }

    st.dataframe(pd.DataFrame(map(row, examples)), hide_index=True, height="content")
