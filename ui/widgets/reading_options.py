"""How to read a file: what the person may choose, and what the file leaves for her to say."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from spanseed.engine.errors import Question
from spanseed.engine.formats import bundles, delimited, jsonl, office, plain, reading
from spanseed.engine.formats.options import TEXT_NAMES, OffsetUnit, ReadOptions, listed_names
from spanseed.engine.io.files import File

_OFFSET_UNITS: dict[OffsetUnit, str] = {
    "codepoints": "One character (made by Python, Prodigy or a script)",
    "utf16": "Two characters (labelled in a browser, as in doccano)",
    "words": "Words, and an end is the word after the last",
    "words-inclusive": "Words, and an end is the last word",
}
_ENCODINGS = ["utf-8", "utf-16", *(f"windows-{page}" for page in range(1250, 1258))]
_ENCODINGS += ["big5", "gb18030", "shift-jis", "euc-kr", "mac-roman"]


def chosen_options(file: File, key: str, usual: ReadOptions) -> ReadOptions:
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
    options = replace(usual, encoding=encoding)
    reader = None if bundles.is_bundle(file) else reading.reader_for(file, options)
    if reader in (delimited.read, office.read_workbook):
        return _table_options(file, options, key, plainly, more)
    if reader in (plain.read, None):
        box = plainly if reader else more
        separate = box.checkbox("Each line is a separate text", key=f"{key}-lines")
        options = replace(options, lines=separate)
    if reader in (jsonl.read, None):
        name = more.text_input("Key or column with the text", placeholder="text", key=f"{key}-key")
        options = replace(options, column=name.strip() or None)
    return options


def answered(options: ReadOptions, question: Question, key: str) -> ReadOptions:
    """Ask it. The options stay as they were until there is an answer."""
    key = f"{key}-{question.option}"
    if question.option == "column":
        return replace(
            options, column=st.selectbox("Column with the text", question.choices, key=key)
        )
    if question.option == "offsets":
        label = "This file has emoji. How did the tool that made it count one?"
        units = [unit for unit in _OFFSET_UNITS if unit in question.choices]
        if "words" in units:
            label = "What do this file’s positions count?"
        unit = st.radio(label, units, None, _OFFSET_UNITS.__getitem__, key=key)
        return replace(options, offsets=unit)
    names = st.text_input(
        "The tags in this file are numbers. What do 0, 1, 2 and so on stand for?",
        placeholder="O, B-Drug, I-Drug",
        key=key,
    )
    return replace(options, tag_names=listed_names(names))


def _table_options(
    file: File, options: ReadOptions, key: str, plainly: DeltaGenerator, more: DeltaGenerator
) -> ReadOptions:
    line = more.number_input(
        "Line with the column names", 1, value=None, placeholder="Automatic", key=f"{key}-line"
    )
    row = plainly.container(horizontal=True, vertical_alignment="bottom")
    choice, box = row.container(), row.container(width="content")
    options = replace(
        options,
        header=0 if box.checkbox("The first row is text too", key=f"{key}-headless") else line,
    )
    question = _table_question(file, options, key)
    with choice:
        options = answered(options, question, f"{key}-{options.header}")
    others = [name for name in question.choices if name != options.column]
    chosen = more.multiselect("More columns with text", others, key=f"{key}-more-columns")
    return replace(options, more_columns=tuple(chosen))


def _table_question(file: File, options: ReadOptions, key: str) -> Question:
    """Kept, as opening a large workbook takes seconds."""
    key = f"{key}-header-{options.encoding}-{options.header}"
    if key not in st.session_state:
        if file.suffix == ".xlsx":
            header = office.workbook_header(file, options)
        else:
            _, header = delimited.find_layout(file, options)
        st.session_state[key] = header.question(*TEXT_NAMES)
    question: Question = st.session_state[key]
    return question
