"""Loading a vocabulary."""

from collections.abc import Mapping

import streamlit as st

from spanseed.engine.formats import vocabulary
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.ui.widgets.text import counted, literal, showing_errors
from spanseed.workflows.concepts import choosing
from spanseed.workflows.records import Project


def vocabulary_panel(project: Project, names: Mapping[int, str]) -> None:
    st.write(
        "A vocabulary gives each entity an id. It is a table with the columns **term**, **type** "
        "and **id**, and a row for each synonym; or an OBO file."
    )
    with st.form("vocabulary", border=False):
        file = st.file_uploader("A CSV, Excel or OBO file", vocabulary.SUFFIXES)
        untyped = st.selectbox(
            "Terms with no type are of", names, format_func=names.__getitem__, width=300
        )
        if st.form_submit_button("Load the vocabulary", type="primary") and file:
            with showing_errors(), st.spinner("Loading…"):
                synonyms = vocabulary.read(File.of(file.name, file.getvalue()), notes := Notes())
                added = choosing.load_vocabulary(project, synonyms, untyped, notes)
                st.success(f"Added {counted(added, 'term')}. Entities shows their ids.")
                for note in notes:
                    st.warning(literal(note))
    if size := choosing.vocabulary_size(project):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"The vocabulary has {counted(size, 'term')}.", width="stretch")
            with st.popover("Empty it", type="tertiary"):
                st.write("The ids that people chose stay, and so do the types’ term lists.")
                if st.button("Remove all its terms"):
                    choosing.clear_vocabulary(project)
                    st.rerun()
