"""Defining the entity types."""

import uuid
from dataclasses import replace

import streamlit as st

from spanseed.ui.navigation import next_step
from spanseed.ui.widgets.copies import BACKUP_NOTICE
from spanseed.ui.widgets.description import name_and_description
from spanseed.ui.widgets.guidelines import guidelines_editor
from spanseed.ui.widgets.text import chips, counted, link, literal, showing_errors, styled
from spanseed.ui.widgets.type_preview import type_preview
from spanseed.workflows.projects import entity_types, preferences
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import HOTKEYS, Project, StoredType

# A form is emptied by giving its widgets new keys.
_FORM_KEY = "type-form"


def show(project: Project) -> None:
    st.write("What do you want to find? Add one type for each kind of thing, such as Drug or Dose.")
    overview = Overview.of(project)
    stored, uses, has_texts = overview.types, overview.labels, overview.tally.sentences > 0

    with st.container():
        for entity_type in stored:
            others = [other for other in stored if other is not entity_type]
            with st.container(border=True, key=f"type-{entity_type.id}"):
                _card(project, entity_type, others, uses[entity_type.id])

    with st.container(border=True):
        st.subheader("Add a type", anchor=False)
        key = st.session_state.setdefault(_FORM_KEY, uuid.uuid4().hex)
        fields = name_and_description(project, f"{key}-{project.folder.name}")
        type_preview(project, *fields[:2])
        if st.button("Add type", type="secondary" if stored else "primary"):
            with showing_errors():
                entity_types.add(project, *fields)
                del st.session_state[_FORM_KEY]
                st.rerun()

    if stored:
        with st.expander("Guidelines and nested labels"):
            guidelines_editor(project)
            _nesting(project)
    if stored and has_texts:
        next_step("Label", "Next: label a few sentences")
    elif stored:
        next_step("Texts", "Next: add your texts")


def _nesting(project: Project) -> None:
    """Saved in a callback, as `st.rerun` would cancel a click on another page just after it."""
    key = f"nested-{project.folder.name}"
    st.session_state[key] = preferences.is_nested(project)
    st.toggle(
        "Labels may lie inside or across each other",
        key=key,
        on_change=showing_errors()(
            lambda: preferences.set_nested(project, on=st.session_state[key])
        ),
        help="Such as a town inside a court’s name. Suggestions then include inner labels too.",
    )


def _card(project: Project, entity_type: StoredType, others: list[StoredType], uses: int) -> None:
    about, actions = st.columns([2, 1], vertical_alignment="center")
    with about.container(gap="xsmall"):
        hotkey = f"key {entity_type.hotkey.upper()} · " if entity_type.hotkey else ""
        chips([(entity_type, hotkey + counted(uses, "label"))])
        styled(entity_type.description or "No description yet. Press Edit to add one.", "quiet")
        if entity_type.source_url:
            st.caption(link("Wikipedia", entity_type.source_url))
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Edit", key=f"edit-{entity_type.id}"):
            _edit(project, entity_type, others, uuid.uuid4().hex)
        if st.button("Merge", key=f"merge-{entity_type.id}", disabled=not others):
            _merge(project, entity_type, others, uses)
        if st.button("Delete", key=f"delete-{entity_type.id}"):
            _delete(project, entity_type, uses)


@st.dialog("Edit type", width="medium")
def _edit(project: Project, old: StoredType, others: list[StoredType], key: str) -> None:
    name, description, url = name_and_description(
        project, key, old.name, old.description, old.source_url
    )
    type_preview(project, name, description)
    left, right = st.columns(2)
    colour = left.color_picker("Colour", old.colour)
    free = [None, *(k for k in HOTKEYS if all(other.hotkey != k for other in others))]
    hotkey = right.selectbox(
        "Hotkey", free, free.index(old.hotkey), format_func=lambda k: k.upper() if k else "None"
    )
    uses = Overview.of(project).labels[old.id]
    st.caption(f"A new name or colour applies to its {counted(uses, 'label')}.")
    if st.button("Save", type="primary"):
        new = replace(
            old, name=name, description=description, source_url=url, colour=colour, hotkey=hotkey
        )
        with showing_errors():
            entity_types.update(project, new)
            st.rerun()


@st.dialog("Merge type")
def _merge(project: Project, old: StoredType, others: list[StoredType], uses: int) -> None:
    target = st.selectbox(f"Merge {literal(old.name)} into", others, format_func=lambda t: t.name)
    st.write(f"Its {counted(uses, 'label')} will become **{literal(target.name)}**.")
    synonyms = st.checkbox(
        "They are two names for one thing",
        help="Then a sentence that was checked for either needs no second look.",
    )
    st.caption(BACKUP_NOTICE)
    if st.button("Merge types", type="primary"):
        with showing_errors():
            entity_types.merge(project, old.id, into=target.id, synonyms=synonyms)
            st.rerun()


@st.dialog("Delete this type?")
def _delete(project: Project, old: StoredType, uses: int) -> None:
    st.write(f"**{literal(old.name)}** and its {counted(uses, 'label')} will be removed.")
    st.caption(BACKUP_NOTICE)
    with st.container(horizontal=True), showing_errors():
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete type"):
            entity_types.delete(project, old.id)
            st.rerun()
