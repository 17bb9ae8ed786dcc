"""Adapting a model, and the runs so far."""

from datetime import datetime

import pandas as pd
import streamlit as st

from spanseed.storage import jobs, labels, predictions, runs, types
from spanseed.storage.jobs import Job, Kind, State
from spanseed.storage.project import Project
from spanseed.storage.runs import Run
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.job_status import job_status, loss_curve
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.run_options import METHODS, earlier_titles, run_options
from spanseed.ui.widgets.text import chips, counted, literal, showing_errors, styled
from spanseed.workflows import adapting
from spanseed.workflows.labelling import EXAMPLES_WANTED


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write(
        "The model learns from the sentences you confirmed, then suggests labels for the rest. "
        "Meanwhile you can keep labelling."
    )
    job = adapting.latest_job(project)
    is_adapting = bool(job and job.active and job.kind is Kind.ADAPT)
    with project.reading() as db:
        current, history, made_by = runs.current(db), runs.all_runs(db), jobs.adaptations(db)
        changes = adapting.changes_since(db, current.lesson) if current else None
        unread = predictions.count_waiting(db, current.id) if current else 0

    has_examples = _examples(project)
    later_types_notice(project, "Until you check them, they teach only your other types.")
    if job and job.kind is Kind.ADAPT and job.state is State.CANCELLED:
        st.caption("The last run was cancelled. Nothing has changed.")
    if changes and not is_adapting:
        st.info(_describe(changes), icon=":material/update:")
    elif current and not is_adapting:
        taught = counted(current.lesson.sentences, "sentence")
        st.success(f"The model is ready. It learned from {taught}.", icon=":material/check_circle:")
    due = changes is None or changes.worth_a_run
    actions, status = st.container(horizontal=True), st.container()
    titles = earlier_titles()
    options = run_options(project, titles)
    with actions:
        pressed = st.button(
            "Adapt again" if current else "Adapt the model",
            type="primary" if due else "secondary",
            disabled=is_adapting or not has_examples,
        )
        if not has_examples or is_adapting:
            next_step("Label", "Label more sentences", primary=False)
        elif current:
            next_step("Review", "Next: review the suggestions", primary=not due)
        if unread and not (job and job.active):
            label = f"Suggest labels for {counted(unread, 'more sentence')}"
            st.button(label, on_click=adapting.tag_the_rest, args=(project,))
    with status, showing_errors():
        if pressed:
            adapting.start(project, options)
            st.rerun()
        job_status(project, job, with_curve=True)
        if folder := options.start_from:
            origin = literal(titles.get(folder, folder))
            st.caption(f"The next run starts from {origin}. You can change that under Advanced.")
        if not history:
            st.caption(
                "This takes a few minutes, or less on a GPU. The first time, it also downloads a "
                "language model. If your texts are not in English, choose another under Advanced."
            )
    if current:
        _demonstration(project, current)
    if history:
        _history(history, made_by, current, titles)


def _examples(project: Project) -> bool:
    with project.reading() as db:
        stored, examples = types.all_types(db), labels.examples_by_type(db)
    chips((entity_type, counted(examples[entity_type.id], "example")) for entity_type in stored)
    none = literal(", ".join(t.name for t in stored if not examples[t.id]))
    few = literal(", ".join(t.name for t in stored if 0 < examples[t.id] < EXAMPLES_WANTED))
    if not examples:
        st.info("There is nothing to learn from yet. Label and accept a few sentences first.")
    elif none:
        st.warning(f"The model cannot find what it has no example of: {none}.")
    elif few:
        st.caption(f"You can adapt now, but a few more examples would help: {few}.")
    return bool(examples)


def _describe(changes: adapting.Changes) -> str:
    parts = [
        f"{what}: {literal(', '.join(names))}"
        for what, names in (
            ("new types", changes.added),
            ("merged or deleted types", changes.removed),
            ("changed descriptions", changes.redescribed),
        )
        if names
    ]
    if changes.sentences:
        parts.insert(0, f"{counted(changes.sentences, 'sentence')} confirmed, changed or removed")
    return f"Since the last run: {'; '.join(parts)}."


def _demonstration(project: Project, run: Run) -> None:
    if text := adapting.demonstration(project, run):
        with st.container(border=True):
            st.caption("The demonstration in use. The model reads it after every sentence.")
            for line in text.splitlines():
                styled(line, "line")


def _history(
    history: list[Run], made_by: dict[int, Job], current: Run | None, titles: dict[str, str]
) -> None:
    st.subheader("Runs", anchor=False)
    results = {State.DONE: "Replaced", State.QUEUED: "Running"}

    def row(run: Run) -> dict[str, int | str]:
        job = made_by[run.id]
        origin = run.options.start_from or run.options.encoder or "The English model"
        return {
            "Run": run.id,
            "Started": datetime.fromtimestamp(run.created_at).strftime("%d %b %H:%M"),
            "State": "In use" if run == current else results.get(job.state, job.state.title()),
            "Sentences": run.lesson.sentences,
            "Examples": ", ".join(f"{t.name} {t.examples}" for t in run.lesson.types),
            "Ran on": job.device or "",
            "Method": METHODS[run.options.method],
            "Built on": titles.get(origin, origin),
        }

    st.dataframe(pd.DataFrame(map(row, history)), hide_index=True)
    if current and not made_by[history[0].id].active:
        with st.expander(f"How run {current.id} learned"):
            loss_curve(current.losses)
