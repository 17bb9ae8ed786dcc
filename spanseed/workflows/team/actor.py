"""Who is acting, and what she may do."""

from dataclasses import dataclass

from spanseed.engine.errors import SpanseedError
from spanseed.storage import people
from spanseed.storage.project import Database
from spanseed.storage.team import Role


class NotAllowedError(SpanseedError):
    """The person is signed out, or her role or her projects do not cover this."""


@dataclass(frozen=True)
class Actor:
    """By default the project's owner, at her own computer."""

    name: str = ""
    person: int = people.OWNER  # in this project
    role: Role = Role.OWNER
    on_team_server: bool = False

    def may(self, role: Role) -> bool:
        return self.role.includes(role)

    def require(self, role: Role) -> None:
        if not self.may(role):
            who = "the owner" if role is Role.OWNER else "a reviewer or the owner"
            raise NotAllowedError(f"Only {who} can do that.")

    @property
    def flags_of(self) -> int | None:
        """The person whose flags she sees, or None for everybody's."""
        return None if self.may(Role.REVIEWER) else self.person

    def viewer(self, db: Database, *, settled: bool) -> int | None:
        """The person whose own labels to show and change, or None for the project's."""
        if settled:
            self.require(Role.REVIEWER)
        return self.person if not settled and people.are_several(db) else None


ALONE = Actor()
