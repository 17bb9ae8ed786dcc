"""An honest answer to "am I done?"."""

from collections.abc import Mapping

import streamlit as st

from spanseed.engine.mention_map import MIN_POINTS
from spanseed.storage import labels, types
from spanseed.storage.project import Project
from spanseed.ui.navigation import needs_types_and_texts
from spanseed.ui.widgets import charts, check_figures
from spanseed.ui.widgets.findings import disagreement, findings, odd_ones_out
from spanseed.ui.widgets.text import counted, literal
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows import advice, live, live_lesson, study
from spanseed.workflows.checking import Assessment
from spanseed.workflows.study import Study

_TABS = ("Figures", "The model’s mistakes", "Your possible slips", "Map")


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    found = study.latest(project)  # first, so that a newer one than all else here is noticed
    with project.reading() as db:
        assessment, stored = Assessment.read(db), types.all_types(db)
        counts, is_live = labels.examples_by_type(db), live.is_on(db)
        outdated = found is None or found.stamp != live_lesson.stamp(db)
    with st.container():
        if is_live and outdated:
            _await_study(project, found)
        elif outdated:
            st.caption("The curve, the slips and the map need live suggestions, which are off.")
    found = None if outdated else found

    figures, mistakes, slips, chart = st.tabs(_TABS)
    with figures:
        _figures(project, assessment, found, {t.name: counts[t.id] for t in stored})
    with mistakes:
        _mistakes(project, assessment)
    if found:
        with slips:
            _slips(project, found)
        with chart:
            _map(found, {t.name: t.colour for t in stored})


@st.fragment(run_every=1)
def _await_study(project: Project, drawn: Study | None) -> None:
    if not project.exists() or study.latest(project) != drawn:
        st.rerun()
    study.ask_for(project)
    state = live.keep_awake(project)
    if state.problem:
        st.error(f"The model cannot study your labels. {literal(state.problem)}")
    else:
        st.caption(f":shimmer[{literal(state.activity or 'Studying your newest labels')}…]")


def _figures(
    project: Project, assessment: Assessment, found: Study | None, examples: Mapping[str, int]
) -> None:
    comparison = assessment.comparison
    if figures := comparison.figures():
        model = f"Run {assessment.run.id}" if assessment.run else "The live model"
        if assessment.helper:
            model += f" with the help of run {assessment.helper.id}"
        st.write(f"{model}, tried on your {counted(len(comparison), 'check sentence')}:")
        check_figures.headline(figures)
    else:
        check_figures.too_little(project, assessment)
    gain = found.gain if found else None
    tips = [
        advice.about_labelling(gain, figures.f1 if figures else None),
        *advice.about_types(comparison, examples),
    ]
    if any(tips):
        st.subheader("What to do next", anchor=False)
        st.markdown("\n".join(f"- {literal(tip)}" for tip in tips if tip))
    if not figures:
        return
    st.subheader("By type", anchor=False)
    check_figures.by_type(comparison, examples)
    st.caption("The ranges hold the true figure 19 times in 20. More check sentences narrow them.")
    check_figures.invitation(project, primary=False)
    if found and found.curve:
        st.subheader("How the live model learned", anchor=False)
        charts.learning_curve(found.curve)
    st.subheader("Fewer but surer suggestions", anchor=False)
    threshold(project)
    st.caption("Export uses the same threshold.")


def _mistakes(project: Project, assessment: Assessment) -> None:
    if not assessment.comparison.confusions():
        st.info("They show here once you have labelled some check sentences.")
        return
    st.caption("What the model suggested (across) for each of your labels (down). Green is right.")
    charts.confusion_matrix(assessment.comparison)
    mistakes = [disagreement(dispute) for dispute in assessment.mistakes()]
    invitation = " Open any that is your own." * bool(mistakes)
    st.write(f"{counted(len(mistakes), 'mistake')} on the check set.{invitation}")
    findings(project, mistakes, "mistake")


def _slips(project: Project, found: Study) -> None:
    two_ways = [finding for uses in found.two_ways for finding in odd_ones_out(uses)]
    st.subheader("The same term, labelled two ways", anchor=False)
    st.caption("Context may explain it." if two_ways else "None found.")
    findings(project, two_ways, "two-ways")
    st.subheader("Labels that the model firmly disputes", anchor=False)
    st.caption("Each is judged by a model that never saw it." if found.disputes else "None found.")
    findings(project, [disagreement(dispute) for dispute in found.disputes], "dispute")


def _map(found: Study, colours: Mapping[str, str]) -> None:
    if not found.map:
        st.info(f"The map needs at least {MIN_POINTS} labels in confirmed sentences.")
        return
    st.caption(
        "Each dot is one of your labels, and those that the model finds alike lie together. "
        "A dot among another colour may be a slip. Point at it to read it."
    )
    charts.mention_map(found.map, colours)
