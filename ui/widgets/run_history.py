"""The runs so far, and going back to one."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd
import streamlit as st

from spanseed.ui.widgets.job_status import loss_curve
from spanseed.ui.widgets.run_options import METHODS
from spanseed.ui.widgets.text import counted, in_range, showing_errors
from spanseed.workflows.records import JobState, Project, Run, RunKind
from spanseed.workflows.training import adapting
from spanseed.workflows.training.run_history import PastRun, RunHistory, authorship


def suggestion_sources(project: Project) -> None:
    """Say whose suggestions the unconfirmed sentences hold, in the same words on every page."""
    run, by_run, by_live_model, by_others = authorship(project)
    helped = f" with the help of run {run.id}" if run else ""
    sources = {
        f"run {run and run.id}": by_run,
        f"the live model{helped}": by_live_model,
        "earlier runs or imported files": by_others,
    }
    if parts := [f"{name} ({counted(n, 'sentence')})" for name, n in sources.items() if n]:
        st.caption(f"The suggestions that wait for review come from {' and '.join(parts)}.")


def run_title(run: Run) -> str:
    about = {
        RunKind.ADAPTED: counted(run.trained_on.sentences, "sentence"),
        RunKind.STUDENT: f"student of run {run.teacher_id}",
        RunKind.EXISTING: "an existing model",
    }
    return f"Run {run.id} ({about[run.kind]})"


def run_history(project: Project, history: RunHistory, titles: Mapping[str, str]) -> None:
    st.subheader("Runs", anchor=False)
    current, is_checked = history.current, any(past.figures for past in history.runs)

    def row(past: PastRun) -> dict[str, int | str]:
        run, job, own = past
        results = {
            JobState.DONE: ("Set aside" if run.set_aside else "Not in use")
            if run.has_model
            else "Cleared",
            JobState.QUEUED: "Running",
        }
        origin = (
            f"Run {run.teacher_id}"
            if run.teacher_id
            else str(run.options.start_from or run.options.encoder or "The English model")
        )
        return {
            "Run": run.id,
            "Started": datetime.fromtimestamp(run.created_at).strftime("%d %b %H:%M"),
            "State": "In use" if run == current else results.get(job.state, job.state.title()),
            **({"Check F1": in_range(own.f1) if own else ""} if is_checked else {}),
            "Sentences": run.trained_on.sentences,
            "Examples": ", ".join(f"{t.name} {t.examples}" for t in run.trained_on.types),
            "Ran on": job.device or "",
            "Method": METHODS[run.options.method]
            if run.kind is RunKind.ADAPTED
            else run.kind.title(),
            "Built on": titles.get(origin, origin),
        }

    st.dataframe(pd.DataFrame(map(row, history.runs)), hide_index=True)
    if not history.runs[0].job.active:
        _switch(project, [past.run for past in history.runs if past.run.has_model], current)
        if current and current.losses:
            with st.expander(f"How run {current.id} learned"):
                loss_curve(current.losses)


def _switch(project: Project, saved: Sequence[Run], current: Run | None) -> None:
    if not saved:
        return
    choices = {run.id: run_title(run) for run in saved}
    choices[0] = "Live suggestions alone"
    in_use = current.id if current else 0
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Use the suggestions of",
            choices,
            list(choices).index(in_use),
            choices.__getitem__,
            width=300,
            key=f"run-in-use-{project.folder.name}-{in_use}",
        )
        pressed = st.button("Switch", disabled=chosen == in_use)
    if pressed and chosen != in_use:
        with showing_errors():
            adapting.use_run(project, chosen or None)
            st.rerun()
