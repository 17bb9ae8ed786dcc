"""Downloading the labels."""

import io
from itertools import islice

import streamlit as st

from spanseed.engine.formats import WRITERS
from spanseed.storage import sentences, types
from spanseed.storage.project import Project
from spanseed.ui.navigation import needs_types_and_texts, next_step
from spanseed.ui.widgets.later_types import later_types_notice
from spanseed.ui.widgets.text import chips, counted
from spanseed.ui.widgets.threshold import threshold
from spanseed.workflows import exporting

_FORMATS = {
    ".conll": ("CoNLL", "One word a line with its tag (IOB2). Most training tools read it."),
    ".jsonl": (
        "JSONL",
        "Your exact text with the position of each entity, and your other columns.",
    ),
}
_PREVIEW_DOCUMENTS, _PREVIEW_CHARACTERS = 5, 3000


def show(project: Project) -> None:
    if needs_types_and_texts(project):
        return
    st.write(
        "Download your labels. Only the sentences you confirmed go in, unless you ask for more."
    )
    later_types_notice(project, "Any such entities in them are unmarked in the file.")
    choices, preview = st.columns(2, gap="large")
    with choices:
        suffix = st.radio(
            "Format",
            _FORMATS,
            format_func=lambda suffix: _FORMATS[suffix][0],
            captions=[about for _, about in _FORMATS.values()],
        )
        with_predictions = st.toggle("Include suggestions that nobody has reviewed")
        min_score = threshold(project) if with_predictions else 0.0
        totals = exporting.totals(project, with_predictions=with_predictions, min_score=min_score)
        if not totals.confirmed + totals.unreviewed:
            st.info("There is nothing to export yet. Accept a few sentences first.")
            next_step("Label", "Label sentences")
            return
        with project.reading() as db:
            stored, tally = types.all_types(db), sentences.tally(db)
        unreviewed = f" and {totals.unreviewed:,} unreviewed" if totals.unreviewed else ""
        st.write(
            f"**The file will hold {counted(totals.confirmed, 'confirmed sentence')}{unreviewed}.**"
        )
        chips(
            (entity_type, counted(totals.labels[entity_type.id], "label")) for entity_type in stored
        )

        def contents(limit: int | None = None) -> str:
            stream = io.StringIO()
            documents = exporting.documents(
                project, with_predictions=with_predictions, min_score=min_score
            )
            WRITERS[suffix](islice(documents, limit), stream)
            return stream.getvalue()

        st.download_button(
            f"Download {_FORMATS[suffix][0]}",
            contents,
            file_name=project.folder.name + suffix,
            mime="application/octet-stream",
            on_click="ignore",  # a rerun could drop `contents` before the browser asks for it
            type="primary",
            icon=":material/download:",
        )
        if totals.unreviewed:
            marked = "The file marks them." if suffix == ".jsonl" else "CoNLL cannot mark them."
            st.warning(f"Unreviewed suggestions hold mistakes. {marked}")
        if with_predictions and (unread := tally.sentences - totals.confirmed - totals.unreviewed):
            st.info(f"No model has read the other {counted(unread, 'sentence')} yet.")
            next_step("Adapt", "Have them read", primary=False)
    with preview:
        st.caption("How the file begins")
        beginning = contents(_PREVIEW_DOCUMENTS)[:_PREVIEW_CHARACTERS]
        st.code(beginning, language=None, height=400, wrap_lines=True)
