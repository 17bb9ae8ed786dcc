"""Bringing in a colleague's labels."""

import streamlit as st

from spanseed.engine.formats import bundles, reading
from spanseed.engine.io.files import File
from spanseed.ui import identity
from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.text import counted, literal, showing_errors
from spanseed.workflows.projects import preferences
from spanseed.workflows.records import Project
from spanseed.workflows.team import agreement, merging
from spanseed.workflows.transfer.uploads import Upload

_RESULT_KEY = "colleague-merged"


def colleague_import(project: Project) -> None:
    st.write(
        "Add a colleague’s export, or an archive of their project. Their labels are kept beside "
        "yours, on the texts that you share. You can do this again whenever they have more. "
        "If they began from your archive, use theirs: in an export, your labels pass for theirs."
    )
    name = st.selectbox(
        "Whose labels",
        agreement.names(project)[1:],
        None,
        placeholder="Type a name",
        accept_new_options=True,
    )
    uploaded = st.file_uploader("Their files", reading.SUFFIXES, True, key="colleague-files")
    if st.button("Merge their labels", disabled=not (name and uploaded)):
        files = bundles.with_companions([File.of(one.name, one.getvalue()) for one in uploaded])
        options = preferences.reading_options(project)
        with showing_errors(), st.spinner("Merging…"):
            st.session_state[_RESULT_KEY] = merging.import_as(
                project,
                [Upload(file, options) for file in files],
                name or "",
                owner=identity.actor(project).name,
            )
            st.rerun()
    if report := st.session_state.get(_RESULT_KEY):
        added = report.added.documents
        new = f" {counted(added, 'new document')} came too." if added else ""
        st.success(f"Their labels are new on {counted(report.relabelled, 'sentence')}.{new}")
        for remark in report.remarks():
            st.warning(literal(remark))
        if st.button("See how far you agree"):
            go_to("Agreement")
