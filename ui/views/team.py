"""Inviting people to a team server, and revoking their links."""

from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.ui.widgets.text import showing_errors, styled
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Member, Project, Role
from spanseed.workflows.team import members

_ROLES = {
    Role.ANNOTATOR: "Annotator: labels and flags",
    Role.REVIEWER: "Reviewer: also adjudicates, and sees everybody’s labels",
}


def show() -> None:
    st.title("Team", anchor=False)
    st.write(
        "Send each person their own link. Whoever has it can sign in as them for "
        f"{members.LINK_DAYS} days, so send it as you would a password."
    )
    projects = _projects()
    with st.container():
        for member in members.all_members():
            with st.container(border=True, key=f"member-{member.id}"):
                _card(member, projects)
    with st.form("invite"):
        st.subheader("Invite somebody", anchor=False)
        name = st.text_input("Name")
        role, chosen = _choices(projects, None)
        if st.form_submit_button("Invite", type="primary"):
            with showing_errors():
                members.invite(name, role, chosen)
                st.rerun()


def _card(member: Member, projects: Mapping[str, tuple[str, Project]]) -> None:
    own = ", ".join(projects[uid][0] for uid in member.projects if uid in projects) or "no project"
    with st.container(horizontal=True, vertical_alignment="center"):
        styled(
            f"{member.name} · {member.role}"
            + (f" · {own}" if member.role is not Role.OWNER else ""),
            "name",
        )
        if member.role is not Role.OWNER:
            with st.popover("Change"), st.form(f"assign-{member.id}", border=False):
                role, chosen = _choices(projects, member)
                if st.form_submit_button("Save"):
                    with showing_errors():
                        members.assign(member, role, chosen)
                        st.rerun()
            # The key changes with the link, so that a double click does not undo the first.
            if st.button(
                "Revoke" if member.nonce else "Make a new link",
                key=f"link-{member.id}-{bool(member.nonce)}",
            ):
                members.revoke(member, renew=not member.nonce)
                st.rerun()
    if member.role is Role.OWNER:
        st.caption("Your own link is shown in the terminal whenever the server starts.")
        with st.popover("If somebody else has seen it", type="tertiary"):
            st.write("This signs you out everywhere. Start the server again to get a new link.")
            if st.button("End my link"):
                members.revoke(member, renew=True)
                st.rerun()
    elif member.nonce:
        st.code(members.link_of(member), language=None, wrap_lines=True)
    else:
        st.caption("Revoked and signed out. The link no longer works, and the labels stay.")


def _choices(
    projects: Mapping[str, tuple[str, Project]], member: Member | None
) -> tuple[Role, list[Project]]:
    role = st.radio(
        "Role", _ROLES, list(_ROLES).index(member.role) if member else 0, _ROLES.__getitem__
    )
    usual = [uid for uid in projects if (uid in member.projects if member else len(projects) == 1)]
    uids = st.multiselect("Projects", projects, usual, lambda uid: projects[uid][0])
    return role, [projects[uid][1] for uid in uids]


def _projects() -> dict[str, tuple[str, Project]]:
    """Each with its name, by its uid."""
    found = {}
    for key in sorted(catalog.project_keys()):
        with suppress(SpanseedError):
            project = catalog.open_project(key)
            found[catalog.uid_of(project)] = (Overview.of(project).name, project)
    return found
