"""Doubts about a sentence or a span, each with a note, until somebody settles it."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.records import Extent

MAX_NOTE_LENGTH = 2000

# With :person null, everybody's.
_OPEN = """flags f JOIN sentences s ON s.id = (SELECT id FROM sentences
        WHERE document_id = f.document_id AND start <= f.start ORDER BY start DESC LIMIT 1)
    WHERE f.settled_by IS NULL AND f.person_id = coalesce(:person, f.person_id)"""
FLAGGED = f"SELECT s.id FROM {_OPEN}"


class Flag(NamedTuple):
    id: int
    start: int
    end: int
    note: str
    author: str


def add(db: Database, document_id: int, place: Extent, note: str, person: int, author: str) -> None:
    """The same flag again is not added twice."""
    db.execute(
        """INSERT INTO flags SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL WHERE NOT EXISTS
        (SELECT 1 FROM flags WHERE (document_id, start, end, note, person_id) = (?1, ?2, ?3, ?4, ?5)
            AND settled_by IS NULL)""",
        [document_id, *place, note, person, author, time.time()],
    )


def settle(db: Database, flag_id: int, author: str, person: int | None) -> None:
    """With a `person`, only if it is her own."""
    db.execute(
        "UPDATE flags SET settled_by = ? WHERE id = ? AND person_id = coalesce(?, person_id)",
        [author, flag_id, person],
    )


def open_in(db: Database, sentence_ids: Sequence[int], person: int | None) -> dict[int, list[Flag]]:
    rows = db.execute(
        f"""SELECT s.id, f.id, f.start, f.end, f.note, f.author FROM {_OPEN} AND f.document_id IN
        (SELECT document_id FROM sentences WHERE id IN (SELECT value FROM json_each(:ids)))""",
        {"ids": json.dumps(sentence_ids), "person": person},
    )
    found = defaultdict(list)
    for number, *fields in rows:
        found[number].append(Flag(*fields))
    return found
