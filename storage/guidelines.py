"""Annotation guidelines with every earlier version, and the examples pinned to them."""

import time
from typing import NamedTuple

from sqlite_utils import Database

MAX_LENGTH = 200_000


class Guideline(NamedTuple):
    version: int  # counted over the whole project
    type_id: int | None  # None for the project's own
    text: str
    author: str
    created_at: float


class Pin(NamedTuple):
    id: int
    type_id: int
    is_counter_example: bool
    before: str
    text: str
    after: str


def history(db: Database) -> list[Guideline]:
    """Oldest first."""
    return [Guideline(*row) for row in db.execute("SELECT * FROM guidelines ORDER BY id")]


def current(db: Database) -> dict[int | None, str]:
    """By type id. A merged type's text follows that of the type that it counts as."""
    rows = db.execute(
        """SELECT t.counts_as, g.text FROM guidelines g LEFT JOIN types t ON t.id = g.type_id
        WHERE g.id IN (SELECT max(id) FROM guidelines GROUP BY type_id) AND g.text != ''
            AND (g.type_id IS NULL OR t.counts_as IS NOT NULL)
        ORDER BY t.id != t.counts_as, t.id"""
    )
    found: dict[int | None, str] = {}
    for type_id, text in rows:
        found[type_id] = f"{found[type_id]}\n\n{text}" if type_id in found else text
    return found


def write(db: Database, type_id: int | None, text: str, author: str) -> None:
    """It also takes the place of what types that were merged into this one had."""
    db.execute(
        """INSERT INTO guidelines SELECT DISTINCT NULL, type_id, '', ?1, ?2 FROM guidelines
        WHERE type_id IN (SELECT id FROM types WHERE counts_as = ?3 AND id != ?3)""",
        [author, now := time.time(), type_id],
    )
    db.execute("INSERT INTO guidelines VALUES (NULL, ?, ?, ?, ?)", [type_id, text, author, now])


def pins(db: Database) -> list[Pin]:
    rows = db.execute(
        """SELECT p.id, counts_as, is_counter_example, before, text, after FROM pins p
        JOIN types t ON t.id = type_id WHERE removed_at IS NULL AND counts_as ORDER BY 3, 1"""
    )
    return [Pin(number, kind, bool(counter), *words) for number, kind, counter, *words in rows]


def pin(db: Database, new: Pin, author: str) -> None:
    if new[1:] not in (known[1:] for known in pins(db)):
        sql = "INSERT INTO pins VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)"
        db.execute(sql, [*new[1:], author, time.time()])


def unpin(db: Database, pin_id: int) -> None:
    db.execute("UPDATE pins SET removed_at = ? WHERE id = ?", [time.time(), pin_id])
