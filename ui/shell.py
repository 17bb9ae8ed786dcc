"""What surrounds every page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from spanseed.ui import identity, navigation
from spanseed.ui.editor.component import flush_outbox
from spanseed.ui.views import (
    adapt,
    agreement,
    export,
    label,
    projects,
    quality,
    team,
    terms,
    texts,
    types,
)
from spanseed.ui.widgets.text import showing_errors, styled
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project, Role

_View = Callable[[Project], None]


class _Step(NamedTuple):
    icon: str
    view: _View
    role: Role  # the least that has it


_STEPS = {
    "Types": _Step("category", types.show, Role.OWNER),
    "Texts": _Step("description", texts.show, Role.OWNER),
    "Label": _Step("ink_highlighter", label.show, Role.ANNOTATOR),
    "Terms": _Step("manage_search", terms.show, Role.REVIEWER),
    "Adapt": _Step("psychiatry", adapt.show, Role.OWNER),
    "Review": _Step("fact_check", label.show_review, Role.ANNOTATOR),
    "Quality": _Step("speed", quality.show, Role.REVIEWER),
    "Agreement": _Step("handshake", agreement.show, Role.REVIEWER),
    "Export": _Step("download", export.show, Role.OWNER),
}
_HERE = Path(__file__).parent


def show() -> None:
    """A page that the person's role lacks is not registered, so no address can run it."""
    logo = str(_HERE / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(_HERE / "page.css")
    role, project = identity.role(), navigation.current_project()
    overview = Overview.of(project) if project else None
    hidden = {"Review"} if overview and overview.several_people else {"Review", "Agreement"}
    pages = {"Projects": st.Page(projects.show, title="Projects", icon=":material/folder_open:")}
    for name, step in _STEPS.items():
        if role.includes(step.role):
            pages[name] = st.Page(
                partial(_step, name, step.view, project, overview),
                title=name,
                icon=f":material/{step.icon}:",
                url_path=name.lower(),
                visibility="visible" if project and name not in hidden else "hidden",
            )
    if role is Role.OWNER and identity.member():
        pages["Team"] = st.Page(team.show, title="Team", icon=":material/group:", url_path="team")
    st.session_state[navigation.PAGES_KEY] = pages
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · spanseed")
    with showing_errors():
        if project:
            flush_outbox(project)
        page.run()


def _step(name: str, view: _View, project: Project | None, overview: Overview | None) -> None:
    if project is None or overview is None:
        navigation.switch_page("Projects")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(name, anchor=False, width="content")
        member = identity.member()
        styled(f"{overview.name} · {member.name}" if member else overview.name, "project")
    catalog.remember_page(project, name)
    view(project)
