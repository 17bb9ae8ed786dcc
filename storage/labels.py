"""What people decided: append-only revisions."""

import time
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from sqlite_utils import Database

from spanseed.engine.records import Extent, Status
from spanseed.storage.sentences import Label


class Origin(StrEnum):
    DRAWN = "drawn"
    ACCEPTED = "accepted"
    BULK = "bulk"
    IMPORTED = "imported"


def add_revision(
    db: Database,
    sentence_id: int,
    labels: Iterable[Label],
    *,
    status: Status,
    origin: Origin,
    author: str,
    decision: str | None = None,
    rejections: Iterable[Extent] = (),
) -> None:
    """Make these the sentence's labels."""
    (revision_id,) = db.execute(
        "INSERT INTO revisions (sentence_id, status, origin, author, created_at, decision) "
        "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        [sentence_id, status.value, origin.value, author, time.time(), decision],
    ).fetchone()
    db.conn.executemany(
        "INSERT INTO labels VALUES (?, ?, ?, ?)",
        [(revision_id, label.start, label.end, label.type_id) for label in labels],
    )
    db.conn.executemany(
        "INSERT INTO rejections VALUES (?, ?, ?)",
        [(revision_id, *extent) for extent in set(rejections)],
    )


def is_saved(db: Database, decision: str) -> bool:
    return bool(db.execute("SELECT 1 FROM revisions WHERE decision = ?", [decision]).fetchone())


def is_known_type(db: Database, type_id: int) -> bool:
    """Merged and deleted types count: a browser may still have labels of them on their way."""
    return bool(db.execute("SELECT 1 FROM types WHERE id = ?", [type_id]).fetchone())


def examples_by_type(db: Database) -> Counter[int]:
    """The labels that training would see."""
    return _count(db, "status = 'confirmed' AND NOT reserved")


def confirmed_by_type(db: Database) -> Counter[int]:
    return _count(db, "status = 'confirmed'")


def labels_by_type(db: Database) -> Counter[int]:
    return _count(db, "status IN ('confirmed', 'draft', 'skipped')")


def last_revision(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM revisions").fetchone()[0])


def confirmed_since(db: Database, revision_id: int) -> int:
    return int(
        db.execute(
            "SELECT count(*) FROM sentences "
            "WHERE status = 'confirmed' AND NOT reserved AND revision_id > ?",
            [revision_id],
        ).fetchone()[0]
    )


def unchecked_by_type(db: Database) -> dict[str, int]:
    """For each type that came late, by name, how many sentences were confirmed without it."""
    rows = db.execute(
        "SELECT t.name, count(*) FROM types t JOIN sentences s ON s.revision_id <= t.added_after "
        "WHERE t.counts_as = t.id AND t.added_after > 0 AND s.status = 'confirmed' GROUP BY t.id"
    )
    return dict(rows.fetchall())


def last_worked_on(db: Database) -> int:
    """The id of the sentence where the person stopped, or 0."""
    row = db.execute(
        "SELECT sentence_id FROM revisions WHERE origin != 'imported' ORDER BY id DESC LIMIT 1"
    ).fetchone()
    return int(row[0]) if row else 0


def _count(db: Database, where: str) -> Counter[int]:
    rows = db.execute(f"SELECT type_id, count(*) FROM current_labels WHERE {where} GROUP BY 1")
    return Counter(dict(rows.fetchall()))
