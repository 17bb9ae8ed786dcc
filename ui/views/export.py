"""Downloading the labels."""

import csv
import io
from dataclasses import replace
from functools import partial

import streamlit as st

from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.sampling.splits import shares_of
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.download import download_button
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.run_history import suggestion_sources
from spanseed.ui.widgets.text import chips, counted
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project, Scope
from spanseed.workflows.transfer import downloads, exporting
from spanseed.workflows.transfer.exporting import Choice, Totals

_FORMATS = {
    "conll": ("CoNLL", "One word a line with its tag (IOB2). Most training tools read it."),
    "xlsx": ("Excel table", "A row for each entity, with its document and your other columns."),
    "csv": ("CSV table", "A row for each entity, with its document and your other columns."),
    "jsonl": ("JSONL", "Your exact text with the position of each entity, and your other columns."),
    "huggingface": ("Hugging Face JSONL", "A sentence a line, as tokens and tags."),
    "prodigy": ("Prodigy JSONL", "For prodigy db-in."),
    "doccano": ("doccano JSONL", "For a sequence labelling project."),
    "label-studio": ("Label Studio JSON", "For a project with the usual named entity template."),
    "brat": ("brat", "A ZIP with a text and an annotation file for each document."),
}
_SCOPES = {
    Scope.CONFIRMED: "Confirmed sentences",
    Scope.PREDICTED: "Also suggestions that nobody has reviewed",
    Scope.ALL: "Every sentence, reviewed or not",
}


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write(
        "Download your labels. Only the sentences you confirmed go in, unless you ask for more."
    )
    later_types_notice(project, "Any such entities in them are unmarked in the file.")
    choices, preview = st.columns(2, gap="large")
    with choices:
        name = st.selectbox("Format", _FORMATS, format_func=lambda name: _FORMATS[name][0])
        st.caption(_FORMATS[name][1])
        scope = st.radio("What goes in", _SCOPES, format_func=_SCOPES.__getitem__)
        min_score = 0.0
        if scope is not Scope.CONFIRMED:
            suggestion_sources(project)
            min_score = threshold(project, "export")
        choice = Choice(scope=scope, min_score=min_score, format=name)
        totals = exporting.expected(project, choice)
        if not totals.confirmed + totals.unreviewed:
            st.info("There is nothing to export yet. Accept a few sentences first.")
            next_step("Label", "Label sentences")
            return
        if st.toggle("Split by document into train, dev and test"):
            left, right = st.columns(2)
            shares = shares_of(left.text_input("Shares", "80/10/10"))
            choice = replace(choice, shares=shares, seed=right.number_input("Seed", 0, value=0))
            downloads.check_split(project, choice)
        overview = Overview.of(project)
        _summary(overview, totals)
        download_button(
            f"Download {_FORMATS[name][0]}" + " (three, in a ZIP)" * bool(choice.shares),
            partial(downloads.exported, project, choice),
            downloads.file_name(project, choice),
        )
        _cautions(overview, name, scope, totals)
    with preview:
        st.caption("How the file begins")
        _preview(downloads.beginning(project, choice), as_table=name in ("csv", "xlsx"))


def _preview(text: str, *, as_table: bool) -> None:
    if as_table:
        header, *rows = csv.reader(io.StringIO(text))
        whole = [row for row in rows if len(row) == len(header)]
        st.dataframe([dict(zip(header, row, strict=True)) for row in whole], height=400)
    else:
        st.code(text, language=None, height=400, wrap_lines=True)


def _summary(overview: Overview, totals: Totals) -> None:
    unreviewed = f" and {totals.unreviewed:,} unreviewed" if totals.unreviewed else ""
    st.write(
        f"**The file will hold {counted(totals.confirmed, 'confirmed sentence')}{unreviewed}.**"
    )
    about = "about " * totals.estimated
    chips((one, about + counted(totals.labels[one.name], "label")) for one in overview.types)


def _cautions(overview: Overview, name: str, scope: Scope, totals: Totals) -> None:
    unread, unconfirmed = overview.unread, (overview.labels - overview.confirmed_labels).total()
    if totals.unreviewed:
        marks = FORMATS[name].marks_unreviewed
        marked = "The file marks them." if marks else f"{_FORMATS[name][0]} cannot mark them."
        st.warning(f"Unreviewed sentences hold mistakes and miss entities. {marked}")
    if scope is Scope.CONFIRMED and unconfirmed:
        st.info(f"Left out: {counted(unconfirmed, 'label')} in sentences that are not confirmed.")
    if scope is not Scope.CONFIRMED and unread:
        fate = "They are left out." if scope is Scope.PREDICTED else "They have no suggestions."
        st.info(f"No model has read {counted(unread, 'sentence')} yet. {fate}")
        next_step("Adapt", "Get suggestions for them", primary=False)
    if not FORMATS[name].spaces_in_names and any(" " in label for label in totals.labels):
        st.caption("In this format, the spaces in a type’s name become underscores.")
