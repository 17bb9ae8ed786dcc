"""What people said that spellings mean. An action's choices are undone together."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.linking import spelling_key


class Choice(NamedTuple):
    type_id: int
    text: str
    concept_id: int | None  # None: it stands by itself
    document_id: int | None = None  # None: in every document
    key: str | None = None  # if not the text's own, as for an abbreviation's long form


class Action(NamedTuple):
    id: int
    title: str


def begin(db: Database, title: str, author: str) -> int:
    sql = "INSERT INTO concept_actions (title, author, created_at) VALUES (?, ?, ?) RETURNING id"
    return int(db.execute(sql, [title, author, time.time()]).fetchone()[0])


def add(db: Database, action_id: int, choices: Iterable[Choice]) -> None:
    db.conn.executemany(
        "INSERT INTO concept_choices VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (
            (action_id, type_id, text, key or spelling_key(text), document_id, concept_id)
            for type_id, text, concept_id, document_id, key in choices
        ),
    )


def standing(
    db: Database, keys: Iterable[str] | None = None
) -> list[tuple[int, str, int | None, int | None]]:
    """Type, key, document and concept of all choices, or of those for some keys. Oldest first."""
    wanted = None if keys is None else list(keys)
    where = "1" if wanted is None else f"key IN ({', '.join('?' * len(wanted))})"
    rows = db.execute(
        f"""SELECT counts_as, key, document_id, concept_id FROM concept_choices c
        JOIN concept_actions a ON a.id = action_id JOIN types t ON t.id = type_id
        WHERE NOT undone AND counts_as AND {where} ORDER BY c.id""",
        wanted or [],
    )
    return rows.fetchall()


def latest(db: Database) -> Action | None:
    row = db.execute(
        "SELECT id, title FROM concept_actions WHERE NOT undone ORDER BY id DESC"
    ).fetchone()
    return row and Action(*row)


def undo(db: Database, action_id: int) -> None:
    db.execute("UPDATE concept_actions SET undone = 1 WHERE id = ?", [action_id])


def stamp(db: Database) -> tuple[int, ...]:
    return tuple(db.execute("SELECT count(*), total(undone) FROM concept_actions").fetchone())
