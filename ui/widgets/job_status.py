"""How the worker is getting on."""

import pandas as pd
import streamlit as st

from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.ui.widgets.text import duration, literal, showing_errors
from spanseed.workflows.records import Job, JobState, Kind, Project
from spanseed.workflows.training import adapting, run_history


def job_status(
    project: Project, job: Job | None, options: AdaptOptions | None = None, *, with_curve: bool
) -> None:
    """Live while `job` is active; the whole page is drawn again when it ends.

    `options` are those on the screen, if any, for trying a failed run again.
    """
    if job and job.active:
        _live(project, job.id, with_curve)
    elif job and job.state is JobState.FAILED:
        work = "Making the model" if job.kind is Kind.ADAPT else "Suggesting labels"
        st.error(f"{work} failed. {literal(job.problem or '')}", icon=":material/error:")
        if st.button("Try again", icon=":material/refresh:"):
            with showing_errors():
                adapting.retry(project, job, options)
                st.rerun()


def loss_curve(losses: list[float]) -> None:
    st.caption("Loss: how hard the model found each step. Lower is better; some jitter is normal.")
    curve = pd.DataFrame({"Step": range(1, len(losses) + 1), "Loss": losses})
    st.line_chart(curve, x="Step", y="Loss", height=190, color="#22906a")


@st.fragment(run_every=1)
def _live(project: Project, job_id: int, with_curve: bool) -> None:
    job = adapting.latest_job(project) if project.exists() else None
    if job is None or job.id != job_id or not job.active:
        st.rerun()
    with st.container(border=True):
        bar, button = st.columns([6, 1], vertical_alignment="center")
        bar.progress(min(1.0, job.done / job.total) if job.total else 0.0, _summary(job))
        if button.button("Cancel" if job.kind is Kind.ADAPT else "Pause", width="stretch"):
            adapting.cancel(project)
            st.rerun()
        is_drawn = with_curve and job.kind is Kind.ADAPT
        if is_drawn and (losses := run_history.losses(project, job.run_id)):
            loss_curve(losses)


def _summary(job: Job) -> str:
    parts = [f"**{job.stage or 'Starting'}**"]
    if job.total:
        parts.append(f"{job.done:,} of {job.total:,}")
    if job.seconds_left:
        parts.append(f"about {duration(job.seconds_left)} left")
    if job.device:
        parts.append(f"on the {literal(job.device)}")
    return " · ".join(parts)
