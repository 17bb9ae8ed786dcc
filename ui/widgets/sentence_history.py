"""A sentence's earlier versions, each a click from being restored."""

from collections.abc import Mapping
from datetime import datetime

import streamlit as st

from spanseed.engine.records import Document, Sentence, Span, Status
from spanseed.ui import identity
from spanseed.ui.widgets.text import highlighted, showing_errors, styled
from spanseed.workflows.annotation import history
from spanseed.workflows.projects import entity_types
from spanseed.workflows.records import Origin, Project, StoredSentence, StoredType, Version

_STATUSES = {Status.CONFIRMED: "Confirmed", Status.DRAFT: "Edited", Status.SKIPPED: "Skipped"}
_ORIGINS = {Origin.BULK: "Changed with many others", Origin.IMPORTED: "Imported"}
_AT_A_TIME = 30


@st.dialog("History of this sentence", width="large")
def sentence_history(project: Project, sentence_id: int, *, settled: bool) -> None:
    with showing_errors():
        actor = identity.actor(project)
        sentence, versions = history.versions(project, sentence_id, actor, settled=settled)
        stored = {entity_type.id: entity_type for entity_type in entity_types.all_types(project)}
        if not versions:
            st.info("Nobody has changed this sentence yet.")
        shown = _AT_A_TIME
        if len(versions) > shown and st.toggle(f"Show all {len(versions):,} versions"):
            shown = len(versions)
        for version in versions[:shown]:
            with st.container(border=True):
                about, action = st.columns([6, 1], vertical_alignment="center")
                with about.container(gap=None):
                    _draw(version, sentence, stored)
                if sentence.revision and version.id == sentence.revision.id:
                    action.caption("Current")
                elif action.button("Restore", key=f"restore-{version.id}"):
                    history.restore(project, sentence.id, version, actor, settled=settled)
                    st.rerun()


def _draw(version: Version, sentence: StoredSentence, types: Mapping[int, StoredType]) -> None:
    """A version from before a join is drawn on its own part of the sentence."""
    origin, text = version.extent[0], sentence.slice(*version.extent)
    spans = tuple(Span(a - origin, b - origin, types[n].name) for a, b, n, _ in version.labels)
    styled(
        _title(version) + (" · before a join" if version.extent != sentence.extent else ""), "quiet"
    )
    colours = {one.name: one.colour for one in types.values()}
    highlighted([(Document(text, ()), Sentence(((0, len(text)),), spans))], colours)


def _title(version: Version) -> str:
    moment = datetime.fromtimestamp(version.created_at).strftime("%d %b %Y %H:%M:%S")
    what = _ORIGINS.get(version.origin) or _STATUSES[version.status]
    conflicted = " · made without seeing the one below" if version.conflicted else ""
    return f"{moment} · {what} · {version.author}{conflicted}"
