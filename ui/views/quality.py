"""An honest answer to "am I done?"."""

from collections.abc import Mapping

import streamlit as st

from spanseed.engine.evaluation.projection import MIN_POINTS
from spanseed.ui.navigation import needs_types_and_texts
from spanseed.ui.widgets import charts, check_figures
from spanseed.ui.widgets.findings import disagreement, findings, odd_ones_out
from spanseed.ui.widgets.run_history import suggestion_sources
from spanseed.ui.widgets.text import counted, literal
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows import live
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.quality import advice, report
from spanseed.workflows.quality.checking import Assessment
from spanseed.workflows.quality.report import QualityReport
from spanseed.workflows.records import Project

_TABS = ("Figures", "The model’s mistakes", "Possible label errors", "Map")


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    found = report.latest(project)  # first, so that a newer one than all else here is noticed
    assessment, overview = Assessment.of(project), Overview.of(project)
    outdated = found is None or not report.is_current(project, found)
    with st.container():
        if outdated and live.is_on(project):
            _await_report(project, found)
        elif outdated:
            st.caption(
                "The curve, the label errors and the map need live suggestions, which are off."
            )
    found = None if outdated else found

    figures, mistakes, errors, chart = st.tabs(_TABS)
    with figures:
        _figures(
            project, assessment, found, {t.name: overview.examples[t.id] for t in overview.types}
        )
    with mistakes:
        _mistakes(project, assessment)
    if found:
        with errors:
            _errors(project, found)
        with chart:
            _map(found, {t.name: t.colour for t in overview.types})


@st.fragment(run_every=1)
def _await_report(project: Project, drawn: QualityReport | None) -> None:
    if not project.exists() or report.latest(project) != drawn:
        st.rerun()
    report.ask_for(project)
    state = live.keep_awake(project)
    if state.problem:
        st.error(f"The model cannot analyse your labels. {literal(state.problem)}")
    else:
        st.caption(f":shimmer[{literal(state.activity or 'Analysing your newest labels')}…]")


def _figures(
    project: Project,
    assessment: Assessment,
    found: QualityReport | None,
    examples: Mapping[str, int],
) -> None:
    comparison = assessment.comparison
    if figures := comparison.figures():
        model = f"Run {assessment.run.id}" if assessment.run else "The live model"
        if assessment.helper:
            model += f" with the help of run {assessment.helper.id}"
        st.write(f"{model}, tried on your {counted(len(comparison), 'check sentence')}:")
        check_figures.headline(figures)
        suggestion_sources(project)
    else:
        check_figures.too_little(project, assessment)
    if tips := advice.advise(comparison, found.gain if found else None, examples):
        st.subheader("What to do next", anchor=False)
        st.markdown("\n".join(f"- {literal(tip)}" for tip in tips))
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
    threshold(project, "quality")
    st.caption("Export uses the same threshold.")


def _mistakes(project: Project, assessment: Assessment) -> None:
    if not assessment.comparison.confusions():
        st.info("They show here once you have labelled some check sentences.")
        return
    st.caption("What the model suggested (across) for each of your labels (down). Green is right.")
    charts.confusion_matrix(assessment.comparison)
    mistakes = [disagreement(dispute) for dispute in assessment.mistakes()]
    invitation = " If your own label is the wrong one, open it and correct it." if mistakes else ""
    st.write(f"{counted(len(mistakes), 'mistake')} on the check set.{invitation}")
    findings(project, mistakes, "mistake")


def _errors(project: Project, found: QualityReport) -> None:
    two_ways = [finding for uses in found.two_ways for finding in odd_ones_out(uses)]
    st.subheader("The same term, labelled two ways", anchor=False)
    st.caption("Context may explain it." if two_ways else "None found.")
    findings(project, two_ways, "two-ways")
    st.subheader("Labels that the model firmly disputes", anchor=False)
    st.caption("Each is judged by a model that never saw it." if found.disputes else "None found.")
    findings(project, [disagreement(dispute) for dispute in found.disputes], "dispute")


def _map(found: QualityReport, colours: Mapping[str, str]) -> None:
    if not found.map:
        st.info(f"The map needs at least {MIN_POINTS} labels in confirmed sentences.")
        return
    st.caption(
        "Each dot is one of your labels, and those that the model finds alike lie together. "
        "A dot among another colour may be mislabelled. Point at it to read it."
    )
    charts.mention_map(found.map, colours)
