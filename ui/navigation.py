"""The steps of the loop, which project is open, and moving between them."""

import re
from contextlib import suppress
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import StreamlitPage
from streamlit.runtime.scriptrunner import get_script_run_ctx

from spanseed.engine.errors import SpanseedError
from spanseed.ui import identity
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Project

PAGES_KEY = "pages"
_PROJECT_KEY = "project"


def page(name: str) -> StreamlitPage:
    found: StreamlitPage = st.session_state[PAGES_KEY][name]
    return found


def switch_page(name: str, query: dict[str, str] | None = None) -> NoReturn:
    """`st.switch_page`, made safe to call from a page that has a `run_every` fragment.

    The fragment's timer runs until the browser hears of the new page. A request that it has sent
    by then names the old page, and answering it would leave the browser blank. Streamlit ignores
    requests for fragments that it does not know, so they are forgotten first.
    """
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(page(name), query_params=query)  # noqa: TID251


def is_open(name: str) -> bool:
    """Whether the person's role has this page."""
    return name in st.session_state[PAGES_KEY]


def current_project() -> Project | None:
    """The address names the project, so that a reload or a bookmark comes back to it."""
    if key := st.query_params.get(_PROJECT_KEY) or st.session_state.get(_PROJECT_KEY):
        with suppress(SpanseedError):  # the Projects page says what is wrong with it
            project = catalog.open_project(key)
            identity.actor(project)  # it must be one of hers
            st.session_state[_PROJECT_KEY] = key
            if st.query_params.get(_PROJECT_KEY) != key:
                st.query_params[_PROJECT_KEY] = key
            return project
    return None


def enter(project: Project) -> NoReturn:
    """Open a project at the page where the person stopped."""
    st.session_state[_PROJECT_KEY] = project.folder.name
    overview = Overview.of(project)
    first = "Label" if overview.types and overview.tally.sentences else "Types"
    last = None if identity.member() else catalog.last_page(project)
    name = next(name for name in (last, first, "Label") if name and is_open(name))
    go_to(name)


def go_to(name: str, **parameters: int) -> NoReturn:
    query = {key: str(value) for key, value in parameters.items()}
    switch_page(name, {_PROJECT_KEY: st.session_state[_PROJECT_KEY], **query})


def number_in_address(name: str) -> int | None:
    value = st.query_params.get(name, "")
    return int(value) if re.fullmatch(r"[0-9]{1,15}", value) else None


def next_step(name: str, label: str, *, primary: bool = True) -> None:
    if is_open(name) and st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
    ):
        go_to(name)


def needs_types_and_texts(project: Project) -> bool:
    """Says so, and leads there, if one of the first two steps is still to do."""
    overview = Overview.of(project)
    has_types, has_texts = bool(overview.types), overview.tally.sentences > 0
    if not has_types:
        st.info("First say what kinds of thing you want to find.")
        next_step("Types", "Define your types")
    elif not has_texts:
        st.info("There is no text in this project yet.")
        next_step("Texts", "Add your texts")
    return not (has_types and has_texts)
