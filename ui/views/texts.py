"""Adding texts, with a preview before anything is stored."""

import uuid
from collections.abc import Iterable, Mapping
from itertools import count

import regex
import streamlit as st

from spanseed.engine.formats import bundles, reading
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File, typed_path
from spanseed.ui import identity
from spanseed.ui.navigation import next_step
from spanseed.ui.widgets.colleague_import import colleague_import
from spanseed.ui.widgets.copies import BACKUP_NOTICE
from spanseed.ui.widgets.document_list import document_list
from spanseed.ui.widgets.language import language_choice, propose_encoder
from spanseed.ui.widgets.text import counted, literal, showing_errors, styled
from spanseed.ui.widgets.upload_preview import forget_previews, plain_contents, upload_preview
from spanseed.workflows import live
from spanseed.workflows.projects import entity_types, preferences
from spanseed.workflows.records import Project, Source, StoredType
from spanseed.workflows.training import adapting
from spanseed.workflows.transfer import duplicates, importing
from spanseed.workflows.transfer.importing import ImportReport
from spanseed.workflows.transfer.uploads import Contents, Upload

_FORM_KEY = "texts-form"
_RESULT_KEY = "texts-added"
_LISTS = ("Files", "Documents", "A colleague’s labels")
_MOST_PREVIEWS, _MOST_ROWS = 10, 30


def show(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        invitation = (
            "Add the texts to search. You see how they will be read before anything is stored."
        )
        st.markdown(invitation, width="stretch")
        language_choice(project)
    with st.container():
        propose_encoder(project)
    sources, known = importing.all_sources(project), entity_types.by_any_name(project)
    given = _given(st.session_state.setdefault(_FORM_KEY, uuid.uuid4().hex), sources)
    notices, action = st.container(), st.container(horizontal=True, vertical_alignment="center")
    read = _previews(given, known, preferences.reading_options(project))
    uploads, ready = [upload for upload, _ in read], {upload.file for upload, _ in read}
    with notices:
        skip = _duplicates(project, [contents for _, contents in read])
    if given:
        faulty = [file.name for file in given.values() if file not in ready]
        pressed = action.button("Add to project", type="primary", disabled=bool(faulty))
        action.caption(
            f"First see the question or problem below for: {literal(', '.join(faulty[:5]))}"
            if faulty
            else "Nothing is stored until you press this. Check the preview below."
        )
        if pressed:
            with action, showing_errors():
                _add(project, uploads, skip_duplicates=skip)

    if report := st.session_state.pop(_RESULT_KEY, None):
        _report(report)
    if sources:
        live.keep_awake(project)  # so that the first sentence has its suggestions
        _sources(project, sources)
        if known:
            next_step("Label", "Next: label a few sentences", primary=not given)
        else:
            next_step("Types", "Next: define your types", primary=not given)


def _given(key: str, sources: list[Source]) -> dict[str, File]:
    """Whatever the person has brought, by a key that differs when that does."""
    upload_tab, paste_tab, folder_tab = st.tabs(["Upload files", "Paste text", "From a folder"])
    uploaded = upload_tab.file_uploader(
        "Text, Word, PDF, tables, web pages, e-mail, PubMed, other tools’ labels, or a ZIP",
        type=reading.SUFFIXES,
        accept_multiple_files=True,
        key=f"{key}-files",
    )
    files = [File.of(file.name, file.getvalue()) for file in uploaded]
    ids = {file.opener: one.file_id for file, one in zip(files, uploaded, strict=True)}
    given = {
        "-".join(ids[part.opener] for part in (file, file.companion) if part): file
        for file in bundles.with_companions(files)
    }
    pasted = paste_tab.text_area(
        "Your text", height=180, key=f"{key}-pasted", on_change=forget_previews
    )
    paste_tab.button("Preview")  # pressing it is what makes the browser send the text
    if pasted.strip():
        text = pasted.encode("utf-8-sig", errors="replace")
        given[f"{key}-paste"] = File.of(_paste_name(pasted, sources), text)
    with folder_tab, showing_errors():
        label = "The path of a folder or file on this computer. Best for thousands of files."
        if path := st.text_input(label, placeholder="~/Documents/reports", key=f"{key}-path").strip(
            " \"'"
        ):
            given[f"{key}-{path}"] = File.at(typed_path(path))
    return given


def _paste_name(text: str, sources: list[Source]) -> str:
    opening = " ".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", text[:40])[:5])
    names = (f"Pasted text {n} ({opening}).txt" for n in count(1))
    taken = {source.name for source in sources}
    return next(name for name in names if name not in taken)


def _previews(
    given: dict[str, File], types: Mapping[str, StoredType], usual: ReadOptions
) -> list[tuple[Upload, Contents]]:
    """Of many files, only the first few show, and those that need a word from the person."""
    if not given:
        forget_previews()
    read, hidden = [], 0
    for number, (key, file) in enumerate(given.items()):
        if number >= _MOST_PREVIEWS and (contents := plain_contents(Upload(file, usual), key)):
            read.append((Upload(file, usual), contents))
            hidden += 1
        elif previewed := upload_preview(file, key, types, usual):
            read.append(previewed)
    if hidden:
        st.caption(f"And {counted(hidden, 'more file')}, read without a problem.")
    return read


def _duplicates(project: Project, contents: Iterable[Contents]) -> bool:
    """Say what the project has already. Returns whether to leave out repeated documents."""
    found = duplicates.preview(project, contents)
    if found.files:
        listed = literal(duplicates.first_of(found.files))
        st.warning(f"Files that were added before will be skipped: {listed}.")
    if late := [new.file.name for files in found.new_files for new in files if new.brings_labels]:
        st.info(f"The text of {literal(late[0])} is here already. Its labels will be added to it.")
    if not found.documents:
        return False
    listed = literal(duplicates.first_of(found.documents))
    st.warning(f"Documents that another file has too: {listed}. Their entities would count twice.")
    return st.checkbox("Skip the repeated documents", True, key="skip-duplicates")


def _add(project: Project, uploads: list[Upload], *, skip_duplicates: bool) -> None:
    with st.spinner("Adding…"):
        st.session_state[_RESULT_KEY] = importing.import_uploads(
            project, uploads, author=identity.actor(project).name, skip_duplicates=skip_duplicates
        )
        del st.session_state[_FORM_KEY]
        adapting.tag_the_rest(project)
    st.rerun()


def _report(report: ImportReport) -> None:
    added = report.added
    if added.files:
        labels = f" with {counted(added.labels.total(), 'label')}" if added.labels else ""
        st.success(
            f"Added {counted(added.sentences, 'sentence')}{labels}. They came from "
            f"{counted(added.documents, 'document')} in {counted(added.files, 'file')}.",
            icon=":material/check_circle:",
        )
    for remark in report.remarks():
        st.warning(literal(remark))


def _sources(project: Project, sources: list[Source]) -> None:
    st.subheader("In this project", anchor=False)
    way = st.segmented_control(
        "List", _LISTS, default=_LISTS[0], required=True, label_visibility="collapsed"
    )
    if way == _LISTS[1]:
        return document_list(project)
    if way == _LISTS[2]:
        return colleague_import(project)
    if len(sources) > _MOST_ROWS:
        label = f"The newest {_MOST_ROWS} of {len(sources):,} show. Find others by name."
        wanted = st.text_input(label).strip().casefold()
        sources = [source for source in sources if wanted in source.name.casefold()][-_MOST_ROWS:]
    with st.container(border=True, height=340 if len(sources) > 6 else "content"):
        for source in sources:
            _row(project, source)
    return None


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
    if labels := importing.labels_in(project, source):
        st.warning(f"So will the {counted(labels, 'label')} that came with it. {BACKUP_NOTICE}")
    if st.button("Remove from project"):
        with showing_errors():
            importing.remove(project, source)
            st.rerun()
