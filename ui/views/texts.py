"""Adding texts, with a preview before anything is stored."""

import uuid

import streamlit as st

from spanseed.engine.formats import READERS
from spanseed.storage import texts, types
from spanseed.storage.project import Project
from spanseed.storage.texts import Source
from spanseed.ui.navigation import next_step
from spanseed.ui.widgets.text import counted, literal, showing_errors, styled
from spanseed.ui.widgets.upload_preview import upload_preview
from spanseed.workflows import adapting, home, importing
from spanseed.workflows.importing import Upload

_FORM_KEY = "texts-form"
_RESULT_KEY = "texts-added"


def show(project: Project) -> None:
    st.write("Add the texts to search. You see how they will be read before anything is stored.")
    with project.reading() as db:
        sources, stored = texts.all_sources(db), types.all_types(db)
    key = st.session_state.setdefault(_FORM_KEY, uuid.uuid4().hex)

    upload_tab, paste_tab = st.tabs(["Upload files", "Paste text"])
    files = upload_tab.file_uploader(
        "Plain text, a CSV table, JSONL or CoNLL. Labels in a file come along.",
        type=list(READERS),
        accept_multiple_files=True,
        key=f"{key}-files",
    )
    pasted = paste_tab.text_area("Your text", height=180, key=f"{key}-pasted")
    paste_tab.button("Preview")  # pressing it is what makes the browser send the text

    given = {file.file_id: Upload(file.name, file.getvalue()) for file in files}
    if pasted.strip():
        given[f"{key}-paste"] = Upload("Pasted text.txt", pasted.encode(errors="replace"))
    action = st.container(horizontal=True, vertical_alignment="center")
    ready = [upload_preview(upload, upload_id, stored) for upload_id, upload in given.items()]
    uploads = [upload for upload in ready if upload]
    if given:
        faulty = len(uploads) < len(given)
        pressed = action.button("Add to project", type="primary", disabled=faulty)
        action.caption(
            "Remove or put right the files with a problem."
            if faulty
            else "Nothing is stored until you press this. Check the preview below."
        )
        if pressed:
            with showing_errors():
                _add(project, uploads)

    if message := st.session_state.pop(_RESULT_KEY, None):
        st.success(message, icon=":material/check_circle:")
    if sources:
        st.subheader("In this project", anchor=False)
        with st.container(border=True, height=340 if len(sources) > 6 else "content"):
            for source in sources:
                _row(project, source)
        if stored:
            next_step("Label", "Next: label a few sentences", primary=not given)
        else:
            next_step("Types", "Next: define your types", primary=not given)


def _add(project: Project, uploads: list[Upload]) -> None:
    with st.spinner("Adding…"):
        added = importing.import_uploads(project, uploads, author=home.author())
        adapting.tag_the_rest(project)
    message = f"Added {counted(sum(file.sentences for file in added), 'sentence')}"
    label_count = sum(file.labels.total() for file in added)
    message += f" with {counted(label_count, 'label')}." if label_count else "."
    for file in added:
        if file.duplicate_of:
            message += f" {literal(file.name)} was here already; remove it first to add it anew."
    st.session_state[_RESULT_KEY] = message
    del st.session_state[_FORM_KEY]
    st.rerun()


def _row(project: Project, source: Source) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(source.name, width="stretch")
        size = f"{counted(source.documents, 'document')} · {counted(source.sentences, 'sentence')}"
        st.caption(size, width="content")
        if st.button("Remove", key=f"remove-{source.id}", type="tertiary"):
            _remove(project, source)


@st.dialog("Remove this text?")
def _remove(project: Project, source: Source) -> None:
    styled(source.name, "name")
    st.write(f"Its {counted(source.sentences, 'sentence')} will leave the project.")
    if st.button("Remove from project"):
        with showing_errors():
            with project.writing() as db:
                texts.remove_source(db, source.id)
            st.rerun()
