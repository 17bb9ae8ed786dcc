"""Downloading the labels, a copy to read, or a model."""

import csv
import io
from dataclasses import replace
from functools import partial

import streamlit as st

from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.io.warnings import Notes
from spanseed.engine.sampling.splits import shares_of
from spanseed.ui.navigation import needs_types_and_texts, next_step, number_in_address
from spanseed.ui.widgets.document_filter import document_filter
from spanseed.ui.widgets.download import download_button
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.model_handover import model_handover
from spanseed.ui.widgets.remembered import RememberedChoices
from spanseed.ui.widgets.run_history import suggestion_sources
from spanseed.ui.widgets.text import chips, counted, literal
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows.projects import entity_types
from spanseed.workflows.projects.overview import Overview, unchecked_by_type
from spanseed.workflows.records import Project, Scope
from spanseed.workflows.team import agreement
from spanseed.workflows.transfer import downloads, exporting
from spanseed.workflows.transfer.exporting import SUMMARY, Choice, Totals

_Formats = dict[str, tuple[str, str]]
_READING, _SPREADSHEET, _TRAINING, _MODEL = (
    "To read",
    "A spreadsheet",
    "For training or another tool",
    "A model",
)
_PURPOSES: dict[str, _Formats] = {
    _TRAINING: {
        "conll": ("CoNLL", "One word a line with its tag (IOB2). Most training tools read it."),
        "jsonl": (
            "JSONL",
            "Your exact text with the position of each entity, and your other columns.",
        ),
        "parquet": ("Parquet", "As JSONL, for pandas, Spark or a data warehouse."),
        "huggingface": ("Hugging Face JSONL", "A sentence a line, as tokens and tags."),
        "prodigy": ("Prodigy JSONL", "For prodigy db-in."),
        "doccano": ("doccano JSONL", "For a sequence labelling project."),
        "label-studio": (
            "Label Studio JSON",
            "For a project with the usual named entity template.",
        ),
        "brat": ("brat", "A ZIP with a text and an annotation file for each document."),
        "pubtator": ("PubTator", "Titles, abstracts and mentions, with their concepts’ ids."),
    },
    _SPREADSHEET: {
        SUMMARY: (
            "Summary workbook",
            "Distinct entities, a row for each document, and pairs that occur together.",
        ),
        "xlsx": (
            "Excel table",
            "A row for each mention, with its document and your other columns.",
        ),
        "csv": ("CSV table", "A row for each mention, with its document and your other columns."),
    },
    _READING: {
        "html": ("Web page", "Your documents with their entities highlighted."),
        "docx": ("Word", "Your documents with their entities highlighted."),
        "text": ("Plain text", "Most useful with some types masked."),
    },
    _MODEL: {},
}
_SCOPES = {
    Scope.CONFIRMED: "Confirmed sentences",
    Scope.PREDICTED: "Also suggestions that nobody has reviewed",
    Scope.ALL: "Every sentence, reviewed or not",
}


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    usual = RememberedChoices(project)
    if number_in_address("model"):
        usual.values["purpose"] = _MODEL
    purpose = usual.choice(st.radio, "purpose", "What is it for?", _PURPOSES, str, horizontal=True)
    if purpose == _MODEL:
        model_handover(project)
        return
    later_types_notice(project, "Any such entities in them are unmarked in the file.")
    choices, preview = st.columns(2, gap="large")
    with choices:
        overview, formats = Overview.of(project), _PURPOSES[purpose]
        choice = _choice(project, overview, purpose, usual)
        totals, (title, _) = exporting.expected(project, choice), formats[choice.format or ""]
        if not (totals.confirmed + totals.unreviewed or choice.by):
            st.info("There is nothing to export yet. Accept a few sentences first.")
            next_step("Label", "Label sentences")
            return
        if purpose == _TRAINING and st.toggle("Split by document into train, dev and test"):
            left, right = st.columns(2)
            shares = shares_of(left.text_input("Shares", "80/10/10"))
            choice = replace(choice, shares=shares, seed=right.number_input("Seed", 0, value=0))
            downloads.check_split(project, choice)
        if not choice.by:
            _summary(overview, totals)
        if not choice.masked or _accepts_risk(project, overview, choice, totals):
            download_button(
                f"Download {title}" + (" (three, in a ZIP)" if choice.shares else ""),
                partial(downloads.exported, project, choice, notes := Notes()),
                downloads.file_name(project, choice),
            )
            for note in notes:
                st.warning(literal(note))
        if not choice.by:
            _cautions(overview, choice, title, totals)
    with preview:
        if choice.format != SUMMARY and not choice.masked:
            st.caption("How the file begins")
            _preview(downloads.beginning(project, choice), choice.format)
        if purpose == _TRAINING:
            name = project.folder.name
            download_button(
                "Dataset card",
                partial(downloads.dataset_card, project),
                f"{name}-README.md",
                primary=False,
            )
            st.caption(
                "The whole project’s counts, guidelines, agreement, and how its labels began."
            )


def _choice(project: Project, overview: Overview, purpose: str, usual: RememberedChoices) -> Choice:
    formats = _PURPOSES[purpose]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = usual.choice(
            st.selectbox, f"format {purpose}", "Format", formats, lambda n: formats[n][0]
        )
        choice = Choice(format=name, documents=document_filter(project, "export"))
    st.caption(formats[name][1])
    if purpose == _TRAINING and (people := agreement.names(project)):
        choice = replace(
            choice, by=st.selectbox("Whose labels", people, None, placeholder="The settled ones")
        )
    if purpose == _READING:
        names = {one.id: one.name for one in overview.types}
        kept = entity_types.current_ids(project, usual.values.get("masked", ()))
        ids = st.multiselect(
            "Types to mask",
            names,
            kept,
            names.__getitem__,
            placeholder="None",
            **usual.keeping("masked", names),
        )
        masked = [names[type_id] for type_id in ids]
        pseudonyms = bool(masked) and st.checkbox(
            "Number them, as in [PERSON 1]",
            usual.values.get("pseudonyms", True),
            **usual.keeping("pseudonyms"),
        )
        choice = replace(choice, masked=masked, pseudonyms=pseudonyms)
    scopes = list(_SCOPES)[:: -1 if purpose == _READING else 1]
    scope = usual.choice(st.radio, f"scope {purpose}", "What goes in", scopes, _SCOPES.__getitem__)
    if scope is Scope.CONFIRMED or choice.by:
        return replace(choice, scope=scope)
    suggestion_sources(project)
    choice = replace(choice, scope=scope, min_score=threshold(project, "export"))
    if choice.masked and choice.min_score:
        st.caption("Suggestions of a masked type are hidden, however low their confidence.")
    return choice


def _accepts_risk(project: Project, overview: Overview, choice: Choice, totals: Totals) -> bool:
    """It asks only if some sentences were not reviewed for a masked type."""
    unchecked = unchecked_by_type(project)
    gaps = [
        f"Nobody has looked for {literal(one.name)} in {counted(count, 'confirmed sentence')}."
        for one in overview.types
        if one.name in choice.masked and (count := min(totals.confirmed, unchecked.get(one.id, 0)))
    ]
    if totals.unreviewed:
        done = "reviewed, or adjudicated," if overview.tally.disputed else "reviewed"
        gaps.append(f"Nobody has {done} {counted(totals.unreviewed, 'sentence')}.")
    if not gaps:
        return True
    risk = "A name that no model found there stays in the copy."
    st.warning(" ".join([*gaps, risk]), icon=":material/warning:")
    return st.checkbox("I will check the copy before I share it")


def _preview(text: str, name: str | None) -> None:
    if name in ("html", "docx"):
        st.iframe(text, height=400)
    elif name in ("csv", "xlsx"):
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
    about = "about " if totals.estimated else ""
    chips((one, about + counted(totals.labels[one.name], "label")) for one in overview.types)


def _cautions(overview: Overview, choice: Choice, title: str, totals: Totals) -> None:
    scope, chosen = choice.scope, FORMATS.get(choice.format or "", FORMATS["xlsx"])
    if overview.tally.disputed:
        st.info(f"Disputed, and so without labels: {counted(overview.tally.disputed, 'sentence')}.")
    unread, unconfirmed = overview.unread, (overview.labels - overview.confirmed_labels).total()
    if totals.unreviewed and not choice.masked and choice.format != "text":  # it shows no labels
        marked = "The file marks them." if chosen.marks_unreviewed else f"{title} cannot mark them."
        st.warning(f"Unreviewed sentences hold mistakes and miss entities. {marked}")
    if scope is Scope.CONFIRMED and unconfirmed and not choice.documents:
        st.info(f"Left out: {counted(unconfirmed, 'label')} in sentences that are not confirmed.")
    if scope is not Scope.CONFIRMED and unread and not choice.documents:
        fate = "They are left out." if scope is Scope.PREDICTED else "They have no suggestions."
        st.info(f"No model has read {counted(unread, 'sentence')} yet. {fate}")
        next_step("Adapt", "Get suggestions for them", primary=False)
