"""A team server's members, in one database beside the projects."""

import json
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sqlite_utils import Database

FILE = "team.sqlite"
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE IF NOT EXISTS secret (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    projects TEXT NOT NULL,
    nonce TEXT
);
"""


class Role(StrEnum):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True)
class Member:
    id: int
    name: str
    role: Role
    projects: Sequence[str]  # their uids; the owner has them all
    nonce: str | None  # in her link and her cookie; None once those are revoked


def create(home: Path) -> None:
    (home / FILE).touch(mode=0o600)  # whoever can read it can sign in as anyone
    with connected(home) as db:
        db.executescript(_SCHEMA)
        db.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", [secrets.token_urlsafe(32)])


@contextmanager
def connected(home: Path) -> Iterator[Database]:
    with closing(sqlite3.connect(home / FILE, timeout=30, isolation_level=None)) as connection:
        yield Database(connection, execute_plugins=False)


def secret(db: Database) -> str:
    return str(db.execute("SELECT value FROM secret").fetchone()[0])


def members(db: Database) -> list[Member]:
    rows = db.execute("SELECT * FROM members ORDER BY id")
    return [
        Member(n, name, Role(role), json.loads(own), nonce) for n, name, role, own, nonce in rows
    ]


def add(db: Database, name: str, role: Role, projects: Sequence[str]) -> None:
    values = [name, role.value, json.dumps(projects), secrets.token_urlsafe(16)]
    db.execute("INSERT INTO members VALUES (NULL, ?, ?, ?, ?)", values)


def assign(db: Database, member_id: int, role: Role, projects: Sequence[str]) -> None:
    sql = "UPDATE members SET role = ?, projects = ? WHERE id = ? AND role != 'owner'"
    db.execute(sql, [role.value, json.dumps(projects), member_id])


def revoke(db: Database, member_id: int, *, renew: bool) -> None:
    nonce = secrets.token_urlsafe(16) if renew else None
    db.execute("UPDATE members SET nonce = ? WHERE id = ?", [nonce, member_id])
