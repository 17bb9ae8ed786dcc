"""Creating, opening, renaming and deleting projects."""

from contextlib import suppress

import streamlit as st

from spanseed.demo import create_demo
from spanseed.engine.errors import SpanseedError
from spanseed.ui import identity, navigation
from spanseed.ui.widgets.copies import backups, copies, restore_archive
from spanseed.ui.widgets.text import counted, literal, showing_errors, styled
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Member, Project, Role
from spanseed.workflows.team import members


def show() -> None:
    if (member := identity.member()) and member.role is not Role.OWNER:
        _members_projects(member)
        return
    keys = catalog.project_keys()
    st.title("Projects" if keys else "Welcome to spanseed", anchor=False)
    st.write(
        "Say what you want to find in your texts, mark a few examples, "
        "and let a model suggest the rest. Your texts stay on this computer."
    )
    # In a container of its own, a new card moves no other element from its place in the script.
    with st.container():
        for key in keys:
            with st.container(border=True, key=f"project-{key}"):
                try:
                    _card(catalog.open_project(key))
                except SpanseedError as error:
                    st.error(literal(str(error)), icon=":material/error:")
                    backups(Project(catalog.home_folder() / key))

    new, demo = st.columns(2, border=True)
    with new:
        st.subheader("Start with your own texts", anchor=False)
        with st.form("new", border=False):
            name = st.text_input("Project name")
            if st.form_submit_button("Create project", type="primary"):
                with showing_errors():
                    navigation.enter(catalog.create_project(name))
    with demo:
        st.subheader("Or look around first", anchor=False)
        st.write(
            "The demo has a few hundred sentences of made-up drug-safety reports and four types. "
            "A dozen sentences are already labelled, by a model, so you can adapt straight away."
        )
        if st.button("Try the demo"):
            navigation.enter(create_demo())
    restore_archive()
    st.caption(f"Projects are kept in {literal(str(catalog.home_folder()))}")


def _members_projects(member: Member) -> None:
    st.title("Projects", anchor=False)
    st.write(f"You are signed in as {literal(member.name)}. These are your projects.")
    for key in catalog.project_keys():
        with suppress(SpanseedError):
            if members.reaches(member, project := catalog.open_project(key)):
                with st.container(border=True, key=f"project-{key}"):
                    _card(project, may_manage=False)


def _card(project: Project, *, may_manage: bool = True) -> None:
    overview = Overview.of(project)
    name, tally, type_count = overview.name, overview.tally, len(overview.types)
    about, actions = st.columns([4, 3], vertical_alignment="center")
    with about.container(gap="xsmall"):
        styled(name, "name")
        progress = f"{tally.confirmed:,} of {counted(tally.sentences, 'sentence')} confirmed"
        waiting = f" · {tally.to_review:,} to review" if tally.to_review else ""
        st.progress(
            tally.confirmed / max(1, tally.sentences),
            f"{counted(type_count, 'type')} · {progress}{waiting}",
        )
    key = project.folder.name
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Open", type="primary", key=f"open-{key}"):
            navigation.enter(project)
        if not may_manage:
            return
        if st.button("Rename", key=f"rename-{key}"):
            _rename(project, name)
        if st.button("Copies", key=f"copies-{key}", help="Download it whole, or restore a backup"):
            copies(project)
        if st.button("Delete", key=f"delete-{key}"):
            _delete(project, name, tally.confirmed)


@st.dialog("Rename project")
def _rename(project: Project, name: str) -> None:
    with st.form("rename", border=False):
        new_name = st.text_input("New name", name)
        if st.form_submit_button("Save", type="primary"):
            with showing_errors():
                catalog.rename_project(project, new_name)
                st.rerun()


@st.dialog("Delete this project?")
def _delete(project: Project, name: str, confirmed: int) -> None:
    styled(name, "name")
    st.write(
        f"Its texts, models and {counted(confirmed, 'confirmed sentence')} will be deleted "
        "from this computer. This cannot be undone."
    )
    with st.container(horizontal=True), showing_errors():
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            catalog.delete_project(project)
            st.rerun()
