"""A team server's members, and their sign-in links.

A link and the cookie that it sets both hold a signed nonce. Changing the nonce revokes them.
"""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

from itsdangerous import BadData, URLSafeTimedSerializer

from spanseed.engine.errors import SpanseedError
from spanseed.storage import people, team
from spanseed.storage.project import Database, Project
from spanseed.storage.team import Member, Role
from spanseed.workflows.projects import catalog
from spanseed.workflows.team.actor import Actor, NotAllowedError

URL_VARIABLE = "SPANSEED_TEAM_URL"  # set by `spanseed app --team`, for its own process
SIGN_IN_PATH = "/sign-in"
LINK_DAYS, COOKIE_DAYS = 14, 90
_DAY = 24 * 3600


def team_url() -> str | None:
    """None unless this is a team server."""
    return os.environ.get(URL_VARIABLE)


def set_up(owner_name: str | None) -> Member:
    """Returns the owner, who is made at the first start."""
    team.create(catalog.home_folder())
    with _connected() as db:
        if not team.members(db):
            team.add(db, people.checked_name(owner_name or catalog.author()), Role.OWNER, [])
        owner = team.members(db)[0]
    if owner_name and people.checked_name(owner_name) != owner.name:
        raise SpanseedError(f"This server’s owner is {owner.name}; leave out --owner.")
    return owner


def all_members() -> list[Member]:
    with _connected() as db:
        return team.members(db)


def invite(name: str, role: Role, projects: Sequence[Project]) -> None:
    name = people.checked_name(name)
    with catalog.CREATING, _connected() as db:
        if any(member.name.casefold() == name.casefold() for member in team.members(db)):
            raise SpanseedError(f"There is already somebody called “{name}”.")
        team.add(db, name, _invitable(role), _joined(name, projects))


def assign(member: Member, role: Role, projects: Sequence[Project]) -> None:
    with _connected() as db:
        team.assign(db, member.id, _invitable(role), _joined(member.name, projects))


def revoke(member: Member, *, renew: bool) -> None:
    """Her link and her browsers stop working at once. With `renew`, there is a new link."""
    with _connected() as db:
        team.revoke(db, member.id, renew=renew)


def link_of(member: Member) -> str:
    return f"{team_url()}{SIGN_IN_PATH}/{_signed(member, 'link')}"


def cookie_of(member: Member) -> str:
    return _signed(member, "cookie")


def by_link(token: str) -> Member | None:
    return _verified(token, "link", LINK_DAYS)


def by_cookie(token: str | None) -> Member | None:
    return _verified(token or "", "cookie", COOKIE_DAYS)


def reaches(member: Member | None, project: Project) -> bool:
    """With no member, it is a person at her own computer."""
    return not member or member.role is Role.OWNER or catalog.uid_of(project) in member.projects


def actor_in(project: Project, member: Member | None) -> Actor:
    if member is None:
        if team_url():
            raise NotAllowedError("You are signed out. Open your sign-in link again.")
        return Actor(catalog.author())
    if member.role is Role.OWNER:
        return Actor(member.name, on_team_server=True)
    with project.reading() as db:
        person = people.find(db, member.name, owner="")
    if not person or not reaches(member, project):
        raise NotAllowedError("That is not one of your projects.")
    return Actor(member.name, person, member.role, on_team_server=True)


def _joined(name: str, projects: Sequence[Project]) -> list[str]:
    """Make her one of each project's people, and return their uids."""
    owner = all_members()[0].name
    for project in projects:
        with project.writing() as db:
            if people.id_for(db, name, owner) == people.OWNER:
                raise SpanseedError(f"“{name}” is the name of the owner of {project.folder.name}.")
    return list(map(catalog.uid_of, projects))


def _invitable(role: Role) -> Role:
    if role is Role.OWNER:
        raise SpanseedError("A server has one owner.")
    return role


def _signed(member: Member, use: str) -> str:
    with _connected() as db:
        return URLSafeTimedSerializer(team.secret(db), use).dumps([member.id, member.nonce])


def _verified(token: str, use: str, days: int) -> Member | None:
    with _connected() as db, suppress(BadData):
        claim = URLSafeTimedSerializer(team.secret(db), use).loads(token, days * _DAY)
        return next((m for m in team.members(db) if m.nonce and [m.id, m.nonce] == claim), None)
    return None


def _connected() -> AbstractContextManager[Database]:
    return team.connected(catalog.home_folder())
