"""What surrounds every page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from spanseed.ui import navigation
from spanseed.ui.editor.component import flush_outbox
from spanseed.ui.views import adapt, export, label, projects, quality, review, terms, texts, types
from spanseed.ui.widgets.text import showing_errors, styled
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project

_View = Callable[[Project], None]

_STEPS: dict[str, tuple[str, _View]] = {
    "Types": (":material/category:", types.show),
    "Texts": (":material/description:", texts.show),
    "Label": (":material/ink_highlighter:", label.show),
    "Terms": (":material/manage_search:", terms.show),
    "Adapt": (":material/psychiatry:", adapt.show),
    "Review": (":material/fact_check:", review.show),
    "Quality": (":material/speed:", quality.show),
    "Export": (":material/download:", export.show),
}
_HERE = Path(__file__).parent


def show() -> None:
    logo = str(_HERE / "logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(_HERE / "page.css")
    project = navigation.current_project()
    pages = {"Projects": st.Page(projects.show, title="Projects", icon=":material/folder_open:")}
    for name, (icon, view) in _STEPS.items():
        pages[name] = st.Page(
            partial(_step, name, view, project),
            title=name,
            icon=icon,
            url_path=name.lower(),
            visibility="visible" if project else "hidden",
        )
    st.session_state[navigation.PAGES_KEY] = pages
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · spanseed")
    with showing_errors():
        if project:
            flush_outbox(project)
        page.run()


def _step(name: str, view: _View, project: Project | None) -> None:
    if project is None:
        st.switch_page(navigation.page("Projects"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(name, anchor=False, width="content")
        styled(Overview.of(project).name, "project")
    catalog.remember_page(project, name)
    view(project)
