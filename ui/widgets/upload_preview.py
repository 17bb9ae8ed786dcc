"""One file's preview, and the questions that only the person can answer about it."""

from dataclasses import replace

import streamlit as st

from spanseed.engine import formats
from spanseed.engine.files import decode
from spanseed.engine.formats import jsonl, plain, table
from spanseed.engine.formats.options import TEXT_NAMES, OffsetUnit, ReadOptions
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
_OFFSET_UNITS: dict[OffsetUnit, str] = {"codepoints": "One (code points)", "utf16": "Two (UTF-16)"}
_ENCODINGS = ["utf-8", "utf-16", *(f"windows-{page}" for page in range(1250, 1258)), "mac-roman"]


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
        if contents.guessed:
            st.caption(
                f"{counted(contents.guessed, 'label')} came from a model, and will be suggestions."
            )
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
    plainly, seldom = st.columns([3, 1], vertical_alignment="bottom")
    more = seldom.popover("Read it differently", type="tertiary", key=f"{key}-more")
    encoding = more.selectbox(
        "Encoding, if letters look wrong",
        _ENCODINGS,
        None,
        placeholder="Automatic",
        accept_new_options=True,
        key=f"{key}-encoding",
    )
    options = ReadOptions(encoding=encoding)
    content = decode(upload.data, upload.name, encoding)
    reader = formats.reader_for(upload.name, content)
    if reader is table.read:
        header = table.find_header(content, upload.name)
        likeliest = header.names.index(header.find(*TEXT_NAMES) or header.wordiest)
        column = plainly.selectbox(
            "Column with the text", header.names, likeliest, key=f"{key}-column"
        )
        return replace(options, column=column)
    if reader is plain.read:
        return replace(
            options, lines=plainly.checkbox("Each line is a separate text", key=f"{key}-lines")
        )
    if reader is jsonl.read:
        name = more.text_input("Key with the text", placeholder="text", key=f"{key}-key")
        unit = more.selectbox(
            "Offsets count an emoji as",
            _OFFSET_UNITS,
            None,
            _OFFSET_UNITS.__getitem__,
            placeholder="Automatic",
            key=f"{key}-offsets",
        )
        return replace(options, column=name.strip() or None, offsets=unit)
    return options


@st.cache_data(max_entries=50, ttl=600, show_spinner="Reading…")
def _preview(upload: Upload) -> Contents:
    return importing.preview(upload)
