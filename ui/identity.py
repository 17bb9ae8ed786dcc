"""Who is looking at the page."""

import streamlit as st

from spanseed.ui.gate import COOKIE
from spanseed.workflows.records import Member, Project, Role
from spanseed.workflows.team import members
from spanseed.workflows.team.actor import Actor


def member() -> Member | None:
    """None at a person's own computer. On a team server, a stranger's page stops here."""
    if not members.team_url():
        return None
    if not (found := members.by_cookie(st.context.cookies.get(COOKIE))):
        st.error("You are signed out. Open your sign-in link again.")
        st.stop()
    return found


def role() -> Role:
    return found.role if (found := member()) else Role.OWNER


def actor(project: Project) -> Actor:
    return members.actor_in(project, member())
