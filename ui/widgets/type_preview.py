"""What a description finds in the person's own texts."""

import streamlit as st

from spanseed.engine.records import EntityType
from spanseed.ui.widgets.text import counted, literal, styled
from spanseed.workflows import live
from spanseed.workflows.live import preview
from spanseed.workflows.live.preview import Preview
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import MAX_DESCRIPTION_LENGTH, Project


def type_preview(project: Project, name: str, description: str) -> None:
    with st.container():  # always there, so that the buttons below keep their state
        if not live.reads_descriptions(project):
            return
        if not Overview.of(project).tally.sentences:
            st.caption("Once you have added texts, this shows what the description finds.")
            return
        # Of a fixed height, so that the answer does not move a button from under the pointer.
        with st.container(height=84, border=False, gap="xsmall"):
            if name:
                _follow(project, EntityType(name, description[:MAX_DESCRIPTION_LENGTH]))
            else:
                live.keep_awake(project)  # it takes some seconds to start
                st.caption("What the description finds in your texts will show here.")


@st.fragment(run_every=1)
def _follow(project: Project, draft: EntityType) -> None:
    if not project.exists():
        return
    found, status = preview.latest(project, draft), live.WorkerStatus()
    if not (found and found.finished):
        preview.ask_for(project, draft)
        status = live.keep_awake(project)
    if found:
        _show(found)
    else:
        activity = literal(status.activity or "Trying it on your texts")
        st.caption(literal(status.problem) or f":shimmer[{activity}…]")


def _show(found: Preview) -> None:
    sample = counted(found.sentences, "sentence")
    if found.phrases:
        st.caption(f"In {sample} of your texts, this description alone finds:")
        styled(
            " · ".join(text + (f" ({n})" if n > 1 else "") for text, n in found.phrases), "found"
        )
    else:
        st.caption(f"This finds nothing in {sample} of your texts. Reword it, or label examples.")
