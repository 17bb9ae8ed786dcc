"""Taking a model away: as it is, or as a small, fast student."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from spanseed.ui.navigation import next_step
from spanseed.ui.widgets.download import download_button
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.run_history import run_title
from spanseed.ui.widgets.text import counted, duration, in_range, megabytes, showing_errors
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Kind, Project, Run, RunKind
from spanseed.workflows.training import adapting, handover
from spanseed.workflows.training.handover import Offer


def model_handover(project: Project) -> None:
    job, (saved, in_use) = adapting.latest_job(project), handover.saved_runs(project)
    if not saved:
        st.info("There is no model to take away yet. Live suggestions cannot leave the app.")
        job_status(project, job, with_curve=False)
        next_step("Adapt", "Adapt a model")
        return
    own, student = st.columns(2, border=True)
    with own:
        run = st.selectbox("Model", saved, format_func=run_title)
        _download(project, run)
    with student:
        st.subheader("Small, fast and standard", anchor=False)
        st.write(
            "A model can teach a student that is several times as fast, loads in Hugging Face’s "
            "tools without spanseed, and holds none of your text. That takes a few minutes."
        )
        if offer := handover.offer(project, run):
            _offer(project, offer, in_use)
        is_busy = bool(job and job.active and job.kind is Kind.ADAPT)
        if run.kind is not RunKind.STUDENT and st.button(
            "Distil again" if offer else "Distil a student", disabled=is_busy
        ):
            with showing_errors():
                adapting.distil(project, run)
                st.rerun()
    job_status(project, job, with_curve=False)


def _download(project: Project, run: Run) -> None:
    comparison = handover.checked(project, run)
    made = f"Made on {datetime.fromtimestamp(run.created_at):%d %B %Y}."
    if figures := comparison.figures():
        size = counted(len(comparison), "check sentence")
        st.write(f"{made} By itself, its F1 is **{in_range(figures.f1)}** on {size}.")
    else:
        st.write(made)
    threshold(project, "model", comparison)
    download_button(
        "Download the model",
        partial(handover.packed, project, run),
        handover.file_name(project, run),
    )
    st.caption(
        f"A ZIP of {megabytes(handover.size_of(project, run))}. "
        "Its README has the figures, the date, the threshold, and how to use it."
    )


def _offer(project: Project, offer: Offer, in_use: Run | None) -> None:
    tally = Overview.of(project).tally
    count = max(1, tally.sentences - tally.confirmed)
    pairs = {
        "Teacher": (offer.teacher, offer.teacher_check),
        "Student": (offer.student, offer.student_check),
    }
    columns = {
        f"{role}, run {run.id}": {
            f"Your {counted(count, 'open sentence')}": duration(count / speed),
            "A million sentences": duration(10**6 / speed),
            "Check F1": in_range(own.f1) if (own := check.figures()) else "no check set",
        }
        for role, (run, check) in pairs.items()
        if (speed := run.sentences_per_second)
    }
    st.dataframe(pd.DataFrame(columns))
    if in_use and in_use.id == offer.student.id:
        st.caption("The student is tagging this project. Switch back under Adapt.")
    elif st.button("Tag this project with the student"):
        with showing_errors():
            adapting.use_run(project, offer.student.id)
            st.rerun()
