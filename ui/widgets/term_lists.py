"""A type's list of terms: bringing one in, and finding its terms in the texts."""

import uuid

import streamlit as st

from spanseed.engine.formats import term_list, vocabulary
from spanseed.engine.io.files import File
from spanseed.ui.widgets.bulk_actions import occurrence_table
from spanseed.ui.widgets.text import counted, literal, showing_errors, styled
from spanseed.workflows.annotation import bulk, term_lists
from spanseed.workflows.records import DocumentFilter, Project

_FORM_KEY = "term-list-form"
_PREVIEW_TERMS = 8


def term_list_panel(project: Project, type_id: int, name: str, within: DocumentFilter) -> None:
    listed = term_lists.listed(project, type_id)
    with st.expander("Add terms", expanded=not listed), showing_errors():
        _add(project, type_id, name)
    if not listed:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"The list for {literal(name)} has {counted(len(listed), 'term')}. "
            "Live suggestions know them.",
            width="stretch",
        )
        with st.popover("Empty the list", type="tertiary"):
            st.write("Labels made from it stay.")
            if st.button("Remove all its terms"):
                term_lists.clear(project, type_id)
                st.rerun()
    occurrence_table(
        project, bulk.occurrences(project, listed, type_id, within), "the list’s terms"
    )


def _add(project: Project, type_id: int, name: str) -> None:
    key = st.session_state.setdefault(_FORM_KEY, uuid.uuid4().hex)
    left, right = st.columns(2)
    file = left.file_uploader(
        "A file with one term on each line, or a table", term_list.SUFFIXES, key=f"{key}-file"
    )
    typed = right.text_area("Or paste them, one on each line", key=f"{key}-typed")
    found = _read(File.of(file.name, file.getvalue()), key) if file else []
    if typed.strip():
        found += term_list.read(File.of("The pasted list", typed.encode("utf-8-sig", "replace")))
    if found:
        more = " · …" if len(found) > _PREVIEW_TERMS else ""
        styled(
            f"{counted(len(found), 'term')}: {' · '.join(found[:_PREVIEW_TERMS])}{more}", "quiet"
        )
    if st.button(f"Add to {literal(name)}", key=f"{key}-add") and found:
        term_lists.add(project, type_id, found)
        del st.session_state[_FORM_KEY]
        st.rerun()


def _read(file: File, key: str) -> list[str]:
    if file.suffix == ".txt":
        return term_list.read(file)
    header = term_list.find_header(file)
    known = header.find(*term_list.NAMES)
    if header.find(*vocabulary.TYPE_NAMES, *vocabulary.ID_NAMES):
        st.info("This table has types or ids. To keep those, load it under Vocabulary.")
    place = header.names.index(known or header.wordiest)
    column = st.selectbox("Column with the terms", header.names, place)
    headless = not known and st.checkbox(
        f"“{literal(column)}” is a term too, not a heading", key=f"{key}-headless"
    )
    return ([column] if headless else []) + term_list.read(file, column)
