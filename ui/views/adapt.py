"""Adapting a model, and the runs so far."""

import streamlit as st

from spanseed.ui.navigation import go_to, needs_types_and_texts, next_step
from spanseed.ui.widgets.disk_use import disk_use
from spanseed.ui.widgets.job_status import job_status
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.run_history import run_history, suggestion_sources
from spanseed.ui.widgets.run_options import earlier_titles, run_options
from spanseed.ui.widgets.text import chips, counted, literal, showing_errors, styled
from spanseed.workflows.annotation.editor import EXAMPLES_WANTED
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import JobState, Kind, Project, Run, RunKind
from spanseed.workflows.training import adapting
from spanseed.workflows.training.run_history import RunHistory, unused_gpu

_LARGE_CORPUS = 20_000  # sentences


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write(
        "Adapting trains a stronger model on your descriptions and confirmed sentences, and has it "
        "suggest labels for all the rest. Meanwhile you can keep labelling."
    )
    job, history = adapting.latest_job(project), RunHistory.of(project)
    is_adapting, current = bool(job and job.active and job.kind is Kind.ADAPT), history.current
    paused = bool(history.unread) and not (job and job.active)

    examples = st.container()
    with st.container():
        later_types_notice(project, "Until you check them, they teach only your other types.")
        if job and job.kind is Kind.ADAPT and job.state is JobState.CANCELLED:
            st.caption("The last run was cancelled. Nothing has changed.")
        _status(history, is_adapting=is_adapting, paused=paused)
        suggestion_sources(project)
        if fault := unused_gpu(project):
            st.warning(literal(fault), icon=":material/memory:")
    due = history.changes is None or history.changes.worth_a_run
    actions, status = st.container(horizontal=True), st.container()
    titles = earlier_titles()
    options = run_options(project, titles)
    with examples:
        can_adapt = _examples(Overview.of(project), needed=adapting.needs_labels(options))
    with actions:
        resumed = paused and st.button("Resume", type="primary")
        pressed = st.button(
            "Adapt again" if current else "Adapt the model",
            type="primary" if due and not paused else "secondary",
            disabled=is_adapting or not can_adapt,
        )
        if not can_adapt or is_adapting:
            next_step("Label", "Label more sentences", primary=False)
        elif current:
            next_step("Review", "Next: review the suggestions", primary=not (due or paused))
    with status, showing_errors():
        if resumed:
            adapting.tag_the_rest(project)
            st.rerun()
        if pressed:
            adapting.start(project, options)
            st.rerun()
        job_status(project, job, options, with_curve=True)
        if folder := options.start_from:
            origin = literal(titles.get(str(folder), str(folder)))
            st.caption(f"The next run starts from {origin}. You can change that under Advanced.")
        if not history.runs:
            st.caption(
                "This takes a minute or so, or less on a GPU. If your texts are not in English, "
                "choose another language model under Advanced."
            )
    _existing_model(project, is_busy=is_adapting)
    if current and history.unread > _LARGE_CORPUS and current.kind is not RunKind.STUDENT:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("That is a lot to read. A small student of this model would be much quicker.")
            if st.button("See the student"):
                go_to("Export", model=1)
    if current:
        _demonstration(project, current)
    if history.runs:
        run_history(project, history, titles)
    disk_use(project)


def _existing_model(project: Project, *, is_busy: bool) -> None:
    with (
        st.expander("Pre-label with a model that you already have"),
        st.form("existing", border=False),
    ):
        name = st.text_input(
            "Its folder, or its name at Hugging Face",
            help="Any token-classification model, or a spanseed model. Its types are added to the "
            "project; merge them into your own under Types.",
        )
        if st.form_submit_button("Pre-label", disabled=is_busy):
            with showing_errors():
                adapting.bring_in(project, name)
                st.rerun()


def _status(history: RunHistory, *, is_adapting: bool, paused: bool) -> None:
    current, newest = history.current, history.runs[0].run if history.runs else None
    if paused:
        left = counted(history.unread, "sentence")
        st.info(f"Reading is paused, with {left} still to go.", icon=":material/pause_circle:")
    if newest and newest.set_aside and newest != current:
        st.warning(
            f"Run {newest.id} did worse on your check sentences than the model in use, so it "
            "was set aside. You can still choose it under Runs."
        )
    elif history.changes and not is_adapting:
        st.info(_describe(history.changes), icon=":material/update:")
    elif current and not (is_adapting or paused):
        size = current.trained_on.sentences
        taught = counted(size, "sentence") if size else "your descriptions"
        learned = f" It learned from {taught}." if current.kind is not RunKind.EXISTING else ""
        st.success(f"The model is ready.{learned}", icon=":material/check_circle:")


def _examples(overview: Overview, *, needed: bool) -> bool:
    """Say how many examples each type has. Returns whether that is enough to adapt."""
    stored, examples = overview.types, overview.examples
    chips((entity_type, counted(examples[entity_type.id], "example")) for entity_type in stored)
    none = literal(", ".join(t.name for t in stored if not examples[t.id]))
    few = literal(", ".join(t.name for t in stored if 0 < examples[t.id] < EXAMPLES_WANTED))
    if none and not needed:
        st.caption(f"You can adapt now. With no example, only the description is used for: {none}.")
    elif not examples:
        st.info("There is nothing to learn from yet. Label and accept a few sentences first.")
    elif none:
        st.warning(f"The model cannot find what it has no example of: {none}.")
    elif few:
        st.caption(f"You can adapt now, but a few more examples would help: {few}.")
    return bool(examples) or not needed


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
