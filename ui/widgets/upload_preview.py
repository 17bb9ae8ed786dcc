"""One file's preview, and the questions that only the person can answer about it."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.text.tag_schemes import name_key
from spanseed.ui.widgets.reading_options import answered, chosen_options
from spanseed.ui.widgets.text import counted, highlighted, literal, showing_errors, styled
from spanseed.workflows.records import StoredType
from spanseed.workflows.transfer import uploads
from spanseed.workflows.transfer.uploads import Contents, LabelUse, Upload

_READ_KEY = "uploads-read"
_LABEL_USES: dict[LabelUse, str] = {
    "complete": "Every entity is marked: learn from them",
    "partial": "Some may be missing: I will confirm each sentence",
    "ignore": "Leave the labels out",
}


def upload_preview(
    file: File, key: str, types: Mapping[str, StoredType], usual: ReadOptions
) -> tuple[Upload, Contents] | None:
    """Returns the upload as the person wants it read, or None while it has a fault.

    `types` has the project's types by the `name_key` of each name that they have had.
    """
    with st.container(border=True), showing_errors():
        styled(file.name, "name")
        upload, asked = Upload(file, chosen_options(file, key, usual)), set[str]()
        while isinstance(contents := _read(upload, key), SpanseedError):
            question = contents.question
            if not question or question.option in asked or getattr(upload.options, question.option):
                bare = _without_labels(upload, contents, key)
                return _with_contents(bare, key) if bare else None
            asked.add(question.option)
            if (options := answered(upload.options, question, key)) == upload.options:
                return None
            upload = replace(upload, options=options)
        return _with_contents(replace(upload, label_use=_describe(contents, key, types)), key)
    return None


def plain_contents(upload: Upload, key: str) -> Contents | None:
    """None unless it reads without a fault or a question, and has no labels to decide about."""
    contents = _read(upload, key)
    return contents if isinstance(contents, Contents) and not contents.amounts.labels else None


def forget_previews() -> None:
    st.session_state.pop(_READ_KEY, None)


def _with_contents(upload: Upload, key: str) -> tuple[Upload, Contents]:
    if isinstance(contents := _read(upload, key), SpanseedError):
        raise contents
    return upload, contents


def _without_labels(upload: Upload, fault: SpanseedError, key: str) -> Upload | None:
    """Where the fault lies in the labels, the text can still be had."""
    st.error(literal(str(fault)), icon=":material/error:")
    if upload.file.path:  # which she can mend where it lies
        st.button("Read it again", on_click=forget_previews, key=f"{key}-again")
    bare = replace(upload, label_use="ignore")
    is_sound = isinstance(_read(bare, key), Contents)
    return bare if is_sound and st.checkbox(_LABEL_USES["ignore"], key=f"{key}-bare") else None


def _describe(contents: Contents, key: str, types: Mapping[str, StoredType]) -> LabelUse:
    amounts = contents.amounts
    sizes = [counted(amounts.documents, "document"), counted(amounts.sentences, "sentence")]
    sizes = ([counted(amounts.files, "file")] if amounts.files > 1 else []) + sizes
    sizes += [counted(amounts.labels.total(), "label")] if amounts.labels else []
    st.caption(f"{' · '.join(sizes)}. It begins:")
    known = {name: types[name_key(name)] for name in amounts.labels if name_key(name) in types}
    highlighted(contents.sample, {name: stored.colour for name, stored in known.items()})
    for note in contents.notes:
        st.warning(literal(note))
    if amounts.guessed:
        st.caption(
            f"{counted(amounts.guessed, 'label')} came from a model, and will be suggestions."
        )
    if not amounts.labels:
        return "complete"
    use = st.radio("The labels in this file", _LABEL_USES, 0, _LABEL_USES.__getitem__, key=key)
    if use == "ignore":
        return use
    if new := [name for name in amounts.labels if name not in known]:
        st.caption(f"New types will be added: {literal(', '.join(new))}")
    for name, stored in known.items():
        if name_key(name) != name_key(stored.name):
            st.caption(f"Labels of {literal(name)} will be filed under {literal(stored.name)}.")
    return use


def _read(upload: Upload, key: str) -> Contents | SpanseedError:
    known: dict[object, Contents | SpanseedError] = st.session_state.setdefault(_READ_KEY, {})
    if (way := (key, upload.options, upload.label_use)) not in known:
        try:
            with st.spinner("Reading…"):
                known[way] = uploads.read(upload)
        except SpanseedError as error:
            known[way] = error
    return known[way]
