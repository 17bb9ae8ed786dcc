"""Adapting a model, and the runs so far."""

import streamlit as st

from spanseed.storage import labels, predictions, runs, types
from spanseed.storage.jobs import Kind, State
from spanseed.storage.project import Project
from spanseed.storage.runs import Run
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.disk_use import disk_use
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.run_history import run_history
from spanseed.ui.widgets.run_options import earlier_titles, run_options
from spanseed.ui.widgets.text import chips, counted, literal, showing_errors, styled
from spanseed.workflows import adapting
from spanseed.workflows.labelling import EXAMPLES_WANTED


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write(
        "Adapting trains a stronger model on the sentences you confirmed, and has it suggest "
        "labels for all the rest. Meanwhile you can keep labelling."
    )
    job = adapting.latest_job(project)
    is_adapting = bool(job and job.active and job.kind is Kind.ADAPT)
    with project.reading() as db:
        current, history = runs.current(db), runs.all_runs(db)
        changes = adapting.changes_since(db, current.lesson) if current else None
        unread = predictions.count_waiting(db, current.id) if current else 0

    has_examples = _examples(project)
    later_types_notice(project, "Until you check them, they teach only your other types.")
    if job and job.kind is Kind.ADAPT and job.state is State.CANCELLED:
        st.caption("The last run was cancelled. Nothing has changed.")
    paused = bool(unread) and not (job and job.active)
    if paused:
        left = counted(unread, "sentence")
        st.info(f"Reading is paused, with {left} still to go.", icon=":material/pause_circle:")
    if history and history[0].set_aside and history[0] != current:
        st.warning(
            f"Run {history[0].id} did worse on your check sentences than the model in use, so it "
            "was set aside. You can still choose it under Runs."
        )
    elif changes and not is_adapting:
        st.info(_describe(changes), icon=":material/update:")
    elif current and not (is_adapting or paused):
        taught = counted(current.lesson.sentences, "sentence")
        st.success(f"The model is ready. It learned from {taught}.", icon=":material/check_circle:")
    due = changes is None or changes.worth_a_run
    actions, status = st.container(horizontal=True), st.container()
    titles = earlier_titles()
    options = run_options(project, titles)
    with actions:
        if paused:
            st.button("Resume", type="primary", on_click=adapting.tag_the_rest, args=(project,))
        pressed = st.button(
            "Adapt again" if current else "Adapt the model",
            type="primary" if due and not paused else "secondary",
            disabled=is_adapting or not has_examples,
        )
        if not has_examples or is_adapting:
            next_step("Label", "Label more sentences", primary=False)
        elif current:
            next_step("Review", "Next: review the suggestions", primary=not (due or paused))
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
                "This takes a few minutes, or less on a GPU. If your texts are not in English, "
                "choose another language model under Advanced."
            )
    if current:
        _demonstration(project, current)
    if history:
        run_history(project, history, current, titles)
    disk_use(project)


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
