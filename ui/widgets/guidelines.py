"""Writing the guidelines, and looking back at earlier versions."""

from datetime import datetime

import streamlit as st

from spanseed.ui import identity
from spanseed.ui.widgets.text import showing_errors
from spanseed.workflows.annotation import guidelines
from spanseed.workflows.annotation.guidelines import Guidelines
from spanseed.workflows.records import Guideline, Project


def guidelines_editor(project: Project) -> None:
    """A change is saved as soon as the person leaves the box, as a new version."""
    st.caption(
        "For people, and as long as you like. No model reads them. While labelling, **?** opens "
        "them, and you can pin examples there."
    )
    known = Guidelines.of(project)
    titles = {0: "The whole project"} | {one.id: one.name for one in known.types}
    number = st.selectbox("Guidelines for", titles, format_func=titles.__getitem__)
    type_id = number or None
    versions = [one for one in reversed(known.history) if one.type_id == type_id]
    key = f"guidelines-{project.folder.name}-{number}-{versions[0].version if versions else 0}"

    @showing_errors()
    def save() -> None:
        guidelines.write(project, type_id, st.session_state[key], identity.actor(project))

    text = known.texts.get(type_id, "")
    st.text_area(
        "Guidelines", text, height=220, key=key, on_change=save, label_visibility="collapsed"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Save the guidelines")  # pressing it is what makes the browser send the text
        if versions:
            st.caption(f"Saved as version {versions[0].version}.")
    if versions[1:] and (earlier := st.selectbox("Earlier versions", versions[1:], None, _title)):
        st.code(earlier.text, language=None, wrap_lines=True)


def _title(version: Guideline) -> str:
    moment = datetime.fromtimestamp(version.created_at)
    return f"{version.version} · {moment:%d %b %Y %H:%M} · {version.author}"
