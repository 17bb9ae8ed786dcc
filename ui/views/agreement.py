"""How far people agree, where they do not, and how far each has got."""

from collections.abc import Mapping
from datetime import datetime

import pandas as pd
import streamlit as st

from spanseed.engine.evaluation.agreement import Agreement
from spanseed.ui import identity
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets import charts
from spanseed.ui.widgets.document_filter import document_filter
from spanseed.ui.widgets.guidelines import guidelines_editor
from spanseed.ui.widgets.text import counted, in_range, percent, showing_errors
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project, Role
from spanseed.workflows.team import agreement
from spanseed.workflows.team.agreement import WITH_SUGGESTIONS, AgreementReport, Sharing

_KINDS = {"type": "Another type", "edge": "Another edge", "missed": "Missed by one"}
_MOST_DISAGREEMENTS = 30


def show(project: Project) -> None:
    overview = Overview.of(project)
    if not overview.several_people:
        st.info(
            "Only you label here. Add a colleague’s labels under Texts, or start a team server."
        )
        return
    disputed = overview.tally.disputed
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Disputed in the whole project: **{counted(disputed, 'sentence')}**. Until they are "
            "adjudicated, they teach nothing and are not exported.",
            width="stretch",
        )
        within = document_filter(project, "agreement")
        if st.button("Adjudicate", type="primary", disabled=not disputed):
            go_to("Label", adjudicate=1)
    report = AgreementReport.of(project, within)
    figures, differences, people, rules = st.tabs(
        ["Figures", "Disagreements", "People", "Guidelines"]
    )
    with figures:
        _figures(report)
    with differences:
        _disagreements(report)
    with people:
        _people(project, report)
    with rules:
        guidelines_editor(project)


def _figures(report: AgreementReport) -> None:
    if not report.compared:
        st.info(
            "No sentence has been confirmed by two people yet. People has the share that will be."
        )
        return
    overall, by_condition = report.overall(), report.by(lambda one: one.condition)
    entities, words, amount = st.columns(3, border=True)
    entities.metric(
        "Entity F1",
        in_range(overall.f1) if overall.f1 else "No entities",
        help="The share of two people’s labels that the other has too, with the same type and "
        "the same edges. The range is where it would likely lie on many more such sentences. "
        "With more people, each figure is a mean over the pairs.",
    )
    words.metric(
        "Kappa, by word",
        "None" if overall.kappa is None else f"{overall.kappa:.2f}",
        help="How far they agree on each word, beyond chance: 1 is always, and 0 is by luck. "
        "Most words are in no entity, so it tends to read higher than F1.",
    )
    amount.metric("Sentences labelled twice", f"{overall.sentences:,}")
    made = "; ".join(f"{own.sentences:,} {name}" for name, own in by_condition.items())
    caution = (
        " Shared suggestions make agreement look better than it is."
        if WITH_SUGGESTIONS in by_condition
        else ""
    )
    st.caption(f"Before adjudication. Sentences labelled: {made}.{caution}")
    left, right = st.columns([3, 2])
    with left:
        _table(
            "Pair",
            {" and ".join(pair): own for pair, own in report.by(lambda c: c.double.people).items()},
        )
        if len(by_condition) > 1:
            _table("Labelled", by_condition)
    rows = [{"Type": name, "F1": percent(f1)} for name, f1 in overall.types.items()]
    right.dataframe(pd.DataFrame(rows), hide_index=True)
    st.subheader("Over time", anchor=False)
    charts.agreement_by_day(report.by(lambda one: one.day))


def _table(heading: str, groups: Mapping[str, Agreement]) -> None:
    rows = [
        {
            heading: name,
            "Sentences": own.sentences,
            "F1": in_range(own.f1) if own.f1 else "",
            "Kappa": "" if own.kappa is None else f"{own.kappa:.2f}",
        }
        for name, own in groups.items()
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)


def _disagreements(report: AgreementReport) -> None:
    if not (found := report.disagreements()):
        st.info("There are none.")
        return
    for column, (kind, name) in zip(st.columns(3, border=True), _KINDS.items(), strict=True):
        column.metric(name, f"{sum(n for one, n in found.items() if one.kind == kind):,}")
    rows = [
        {"Times": count, "Kind": _KINDS[one.kind], "One has": one.first, "The other": one.second}
        for one, count in found.most_common(_MOST_DISAGREEMENTS)
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)


def _people(project: Project, report: AgreementReport) -> None:
    rows = [
        {
            "Person": name,
            "Confirmed": confirmed,
            "Skipped": skipped,
            "Last active": f"{datetime.fromtimestamp(last):%d %b %H:%M}" if last else "",
        }
        for name, confirmed, skipped, last in report.progress
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    actor, usual = identity.actor(project), agreement.sharing(project)
    with st.form("sharing"):
        is_barred = not actor.may(Role.OWNER)
        share = st.number_input(
            "Percentage of the sentences that two people label",
            0,
            100,
            round(100 * usual.share),
            5,
            disabled=is_barred,
        )
        unassisted = st.checkbox(
            "Show no suggestions in those sentences", usual.unassisted, disabled=is_barred
        )
        st.caption("Nobody sees the other person’s labels. The owner sets the share.")
        if st.form_submit_button("Set the share", disabled=is_barred):
            with showing_errors():
                agreement.set_sharing(project, Sharing(share / 100, unassisted), actor)
                st.success("Saved.")
