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
        if name and live.reads_descriptions(project):
            if Overview.of(project).tally.sentences:
                _follow(project, EntityType(name, description[:MAX_DESCRIPTION_LENGTH]))
            else:
                st.caption("Once you have added texts, this shows what the description finds.")


@st.fragment(run_every=1)
def _follow(project: Project, draft: EntityType) -> None:
    if not project.exists():
        return
    found, problem = preview.latest(project, draft), ""
    if not (found and found.finished):
        preview.ask_for(project, draft)
        problem = live.keep_awake(project).problem
    # Of a fixed height, so that the answer does not move a button from under the pointer.
    with st.container(height=84, border=False, gap="xsmall"):
        if found:
            _show(found)
        else:
            st.caption(literal(problem) or ":shimmer[Trying it on your texts…]")


def _show(found: Preview) -> None:
    sample = counted(found.sentences, "sentence")
    if found.phrases:
        st.caption(f"In {sample} of your texts, this description alone finds:")
        styled(" · ".join(text + f" ({n})" * (n > 1) for text, n in found.phrases), "found")
    else:
        st.caption(f"This finds nothing in {sample} of your texts. Reword it, or label examples.")
