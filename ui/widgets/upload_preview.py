"""One file's preview, and the questions that only the person can answer about it."""

from dataclasses import replace

import streamlit as st

from spanseed.engine import formats
from spanseed.engine.files import decode
from spanseed.engine.formats import plain, table
from spanseed.engine.formats.options import TEXT_NAMES, ReadOptions
from spanseed.engine.tags import name_key
from spanseed.storage.types import StoredType
from spanseed.ui.widgets.text import counted, highlighted, literal, showing_errors, styled
from spanseed.workflows import importing
from spanseed.workflows.importing import Contents, LabelUse, Upload

_LABEL_USES: dict[LabelUse, str] = {
    "complete": "Every entity is marked: learn from them",
    "partial": "Some may be missing: I will confirm each sentence",
    "ignore": "Leave the labels out",
}


def upload_preview(upload: Upload, key: str, types: list[StoredType]) -> Upload | None:
    """Returns the upload as the person wants it read, or None while it has a fault."""
    with st.container(border=True), showing_errors():
        styled(upload.name, "name")
        upload = replace(upload, options=_ask_options(upload, key))
        contents = _preview(upload)
        sizes = [counted(contents.documents, "document"), counted(contents.sentences, "sentence")]
        if contents.labels:
            sizes.append(counted(contents.labels.total(), "label"))
        st.caption(f"{' · '.join(sizes)}. It begins:")
        known = {name_key(entity_type.name): entity_type.colour for entity_type in types}
        colours = {
            name: known[name_key(name)] for name in contents.labels if name_key(name) in known
        }
        highlighted(contents.sample, colours)
        if contents.labels:
            use = st.radio(
                "The labels in this file", _LABEL_USES, format_func=_LABEL_USES.__getitem__, key=key
            )
            upload = replace(upload, label_use=use)
            if use != "ignore" and (new := [n for n in contents.labels if n not in colours]):
                st.caption(f"New types will be added: {literal(', '.join(new))}")
        return upload
    return None


def _ask_options(upload: Upload, key: str) -> ReadOptions:
    content = decode(upload.data, upload.name)
    reader = formats.reader_for(upload.name, content)
    if reader is table.read:
        header = table.find_header(content, upload.name)
        likeliest = header.names.index(header.find(*TEXT_NAMES) or header.wordiest)
        return ReadOptions(
            column=st.selectbox(
                "Column with the text", header.names, likeliest, key=f"{key}-column"
            )
        )
    if reader is plain.read:
        return ReadOptions(lines=st.checkbox("Each line is a separate text", key=f"{key}-lines"))
    return ReadOptions()


@st.cache_data(max_entries=50, ttl=600, show_spinner="Reading…")
def _preview(upload: Upload) -> Contents:
    return importing.preview(upload)
