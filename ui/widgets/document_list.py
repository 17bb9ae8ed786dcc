"""A project's documents, with their columns and progress."""

import pandas as pd
import streamlit as st

from spanseed.engine.formats.workbook import as_text
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.document_filter import document_filter
from spanseed.ui.widgets.text import counted, showing_errors, styled
from spanseed.workflows.projects import documents
from spanseed.workflows.records import Listed, Project

_MOST_ROWS, _MOST_COLUMNS, _CELL_CHARACTERS = 200, 12, 200


def document_list(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Find a document",
            placeholder="Its id, title or file",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        within = document_filter(project, "texts")
    found = documents.listed(project, within, search, _MOST_ROWS)
    if found:
        _table(project, found)
    else:
        st.info("No document matches.")
    if removed := documents.removed(project):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox(
                "Removed, with their labels kept", removed, format_func=removed.__getitem__
            )
            if st.button("Put back"):
                documents.put_back(project, chosen)
                st.rerun()


def _table(project: Project, found: list[Listed]) -> None:
    names = list(dict.fromkeys(name for one in found for name in one.columns))[:_MOST_COLUMNS]
    rows = [
        {
            "Document": one.title,
            "Confirmed": one.confirmed / max(1, one.sentences),
            "Sentences": one.sentences,
        }
        | {f"{name} ": as_text(one.columns.get(name))[:_CELL_CHARACTERS] for name in names}
        for one in found
    ]
    picked = st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"documents-{hash(tuple(one.id for one in found))}",
        column_config={
            "Confirmed": st.column_config.ProgressColumn(format="percent", color="primary")
        },
    )
    chosen = found[next(iter(picked["selection"]["rows"]), 0)]
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open the document"):
            go_to("Label", document=chosen.id)
        if st.button("Take it out", type="tertiary"):
            _remove(project, chosen)
        if len(found) == _MOST_ROWS:
            st.caption(f"The first {_MOST_ROWS} show. Search or filter for others.")


@st.dialog("Take this document out?")
def _remove(project: Project, document: Listed) -> None:
    styled(document.title, "name")
    st.write(f"Its {counted(document.sentences, 'sentence')} will leave the project.")
    if documents.has_labels(project, document.id):
        st.caption("It has labels, so it is kept aside, and you can put it back.")
    if st.button("Remove the document", type="primary"):
        with showing_errors():
            documents.remove(project, document.id)
            st.rerun()
