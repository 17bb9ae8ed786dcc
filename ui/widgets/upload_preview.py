"""One file's preview, and the questions that only the person can answer about it."""

from dataclasses import replace

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.files import File
from spanseed.engine.tags import name_key
from spanseed.storage.types import StoredType
from spanseed.ui.widgets.reading_options import answered, chosen_options
from spanseed.ui.widgets.text import counted, highlighted, literal, showing_errors, styled
from spanseed.workflows import uploads
from spanseed.workflows.uploads import Contents, LabelUse, Upload

_READ_KEY = "uploads-read"
_LABEL_USES: dict[LabelUse, str] = {
    "complete": "Every entity is marked: learn from them",
    "partial": "Some may be missing: I will confirm each sentence",
    "ignore": "Leave the labels out",
}


def upload_preview(file: File, key: str, types: list[StoredType]) -> Upload | None:
    """Returns the upload as the person wants it read, or None while it has a fault."""
    with st.container(border=True), showing_errors():
        styled(file.name, "name")
        upload, asked = Upload(file, chosen_options(file, key)), set[str]()
        while isinstance(contents := _read(upload, key), SpanseedError):
            question = contents.question
            if not question or question.option in asked or getattr(upload.options, question.option):
                return _without_labels(upload, contents, key)
            asked.add(question.option)
            if (options := answered(upload.options, question, key)) == upload.options:
                return None
            upload = replace(upload, options=options)
        return replace(upload, label_use=_describe(contents, key, types))
    return None


def is_plain(file: File, key: str) -> bool:
    """Whether it reads without a fault or a question, and has no labels to decide about."""
    contents = _read(Upload(file), key)
    return isinstance(contents, Contents) and not contents.amounts.labels


def forget_previews() -> None:
    st.session_state.pop(_READ_KEY, None)


def _without_labels(upload: Upload, fault: SpanseedError, key: str) -> Upload | None:
    """Where the fault lies in the labels, the text can still be had."""
    st.error(literal(str(fault)), icon=":material/error:")
    if upload.file.path:  # which she can mend where it lies
        st.button("Read it again", on_click=forget_previews, key=f"{key}-again")
    bare = replace(upload, label_use="ignore")
    is_sound = isinstance(_read(bare, key), Contents)
    return bare if is_sound and st.checkbox(_LABEL_USES["ignore"], key=f"{key}-bare") else None


def _describe(contents: Contents, key: str, types: list[StoredType]) -> LabelUse:
    amounts = contents.amounts
    sizes = [counted(amounts.documents, "document"), counted(amounts.sentences, "sentence")]
    sizes = [counted(amounts.files, "file")] * (amounts.files > 1) + sizes
    sizes += [counted(amounts.labels.total(), "label")] * bool(amounts.labels)
    st.caption(f"{' · '.join(sizes)}. It begins:")
    known = {name_key(entity_type.name): entity_type.colour for entity_type in types}
    colours = {name: known[name_key(name)] for name in amounts.labels if name_key(name) in known}
    highlighted(contents.sample, colours)
    for note in contents.notes:
        st.warning(literal(note))
    if amounts.guessed:
        st.caption(
            f"{counted(amounts.guessed, 'label')} came from a model, and will be suggestions."
        )
    if not amounts.labels:
        return "complete"
    use = st.radio("The labels in this file", _LABEL_USES, 0, _LABEL_USES.__getitem__, key=key)
    if use != "ignore" and (new := [name for name in amounts.labels if name not in colours]):
        st.caption(f"New types will be added: {literal(', '.join(new))}")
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
