"""A sentence's earlier versions, each a click from being restored."""

from datetime import datetime

import streamlit as st

from spanseed.engine.records import Document, Sentence, Span, Status
from spanseed.storage import types
from spanseed.storage.history import Version
from spanseed.storage.project import Project
from spanseed.storage.sentences import Origin
from spanseed.ui.widgets.text import highlighted, showing_errors, styled
from spanseed.workflows import home, revisiting

RESTORED_KEY = "version-restored"

_STATUSES = {Status.CONFIRMED: "Confirmed", Status.DRAFT: "Edited", Status.SKIPPED: "Skipped"}
_ORIGINS = {Origin.BULK: "Changed with many others", Origin.IMPORTED: "Imported"}
_AT_A_TIME = 30


@st.dialog("History of this sentence", width="large")
def sentence_history(project: Project, sentence_id: int) -> None:
    with showing_errors():
        sentence, versions = revisiting.versions(project, sentence_id)
        with project.reading() as db:
            stored = {entity_type.id: entity_type for entity_type in types.all_types(db)}
        if not versions:
            st.info("Nobody has changed this sentence yet.")
        origin = sentence.words[0][0]
        shown = _AT_A_TIME
        if len(versions) > shown and st.toggle(f"Show all {len(versions):,} versions"):
            shown = len(versions)
        for version in versions[:shown]:
            spans = [Span(a - origin, b - origin, stored[n].name) for a, b, n, _ in version.labels]
            whole = Sentence(((0, len(sentence.text)),), tuple(spans))
            with st.container(border=True):
                about, action = st.columns([6, 1], vertical_alignment="center")
                with about.container(gap=None):
                    styled(_title(version), "quiet")
                    colours = {one.name: one.colour for one in stored.values()}
                    highlighted([(Document(sentence.text, ()), whole)], colours)
                if sentence.revision and version.id == sentence.revision.id:
                    action.caption("Current")
                elif action.button("Restore", key=f"restore-{version.id}"):
                    revisiting.restore(project, sentence.id, version, home.author())
                    st.session_state[RESTORED_KEY] = st.session_state.get(RESTORED_KEY, 0) + 1
                    st.rerun()


def _title(version: Version) -> str:
    moment = datetime.fromtimestamp(version.created_at).strftime("%d %b %Y %H:%M:%S")
    what = _ORIGINS.get(version.origin) or _STATUSES[version.status]
    crossed = " · made without seeing the one below" * version.crossed
    return f"{moment} · {what} · {version.author}{crossed}"
