"""The runs so far, and going back to one."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd
import streamlit as st

from spanseed.storage import jobs
from spanseed.storage.jobs import State
from spanseed.storage.project import Project
from spanseed.storage.runs import Run
from spanseed.ui.widgets.job_status import loss_curve
from spanseed.ui.widgets.run_options import METHODS
from spanseed.ui.widgets.text import counted, in_range
from spanseed.workflows import adapting, checking


def run_history(
    project: Project, history: Sequence[Run], current: Run | None, titles: Mapping[str, str]
) -> None:
    st.subheader("Runs", anchor=False)
    with project.reading() as db:
        made_by = jobs.adaptations(db)
        figures = {run.id: checking.compare(db, run.id)[1][0].figures() for run in history}

    def row(run: Run) -> dict[str, int | str]:
        job, own = made_by[run.id], figures[run.id]
        results = {
            State.DONE: ("Set aside" if run.set_aside else "Replaced")
            if run.has_model
            else "Cleared",
            State.QUEUED: "Running",
        }
        origin = run.options.start_from or run.options.encoder or "The English model"
        return {
            "Run": run.id,
            "Started": datetime.fromtimestamp(run.created_at).strftime("%d %b %H:%M"),
            "State": "In use" if run == current else results.get(job.state, job.state.title()),
            **({"Check F1": in_range(own.f1) if own else ""} if any(figures.values()) else {}),
            "Sentences": run.lesson.sentences,
            "Examples": ", ".join(f"{t.name} {t.examples}" for t in run.lesson.types),
            "Ran on": job.device or "",
            "Method": METHODS[run.options.method],
            "Built on": titles.get(origin, origin),
        }

    st.dataframe(pd.DataFrame(map(row, history)), hide_index=True)
    if not made_by[history[0].id].active:
        _restore(project, [run for run in history if run.has_model], current)
        if current and current.losses:
            with st.expander(f"How run {current.id} learned"):
                loss_curve(current.losses)


def _restore(project: Project, saved: Sequence[Run], current: Run | None) -> None:
    if not saved:
        return
    choices = {
        run.id: f"Run {run.id} ({counted(run.lesson.sentences, 'sentence')})" for run in saved
    }
    choices[0] = "Live suggestions alone"
    in_use = current.id if current else 0
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Take suggestions from",
            choices,
            list(choices).index(in_use),
            choices.__getitem__,
            width=300,
        )
        st.button(
            "Switch",
            disabled=chosen == in_use,
            on_click=adapting.use_run,
            args=(project, chosen or None),
        )
