"""Bulk actions, each kept with what it added so that it can be undone."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import labels
from spanseed.storage.sentences import ANY_TYPE


class BulkAction(NamedTuple):
    id: int
    title: str


class Added(NamedTuple):
    sentence_id: int
    start: int
    end: int
    type_id: int | None  # None for a rejection
    rejected_type_id: int = ANY_TYPE


def add(db: Database, title: str, spans: Iterable[Added]) -> None:
    """Call it after making the batch's revisions."""
    (batch_id,) = db.execute(
        "INSERT INTO batches (title, after_revision) VALUES (?, ?) RETURNING id",
        [title, labels.last_revision(db)],
    ).fetchone()
    db.conn.executemany(
        "INSERT INTO batch_spans VALUES (?, ?, ?, ?, ?, ?)", ((batch_id, *span) for span in spans)
    )


def latest(db: Database) -> BulkAction | None:
    """The newest that still stands."""
    row = db.execute("SELECT id, title FROM batches WHERE NOT undone ORDER BY id DESC").fetchone()
    return row and BulkAction(*row)


def withdraw(db: Database, batch_id: int) -> tuple[list[Added], int]:
    """Mark it undone. Returns what to take back, and how much a person has since made her own."""
    rows = db.execute(
        """SELECT p.sentence_id, p.start, p.end, t.counts_as,
            coalesce((SELECT counts_as FROM types WHERE id = p.rejected_type_id), 0),
            s.retired OR EXISTS (
            SELECT 1 FROM revisions r WHERE r.sentence_id = s.id
                AND r.id > b.after_revision AND r.origin != 'bulk')
        FROM batches b JOIN batch_spans p ON p.batch_id = b.id
        JOIN all_sentences s ON s.id = p.sentence_id LEFT JOIN types t ON t.id = p.type_id
        WHERE b.id = ? AND NOT b.undone""",
        [batch_id],
    ).fetchall()
    db.execute("UPDATE batches SET undone = 1 WHERE id = ?", [batch_id])
    untouched = [Added(*span) for *span, worked_on in rows if not worked_on]
    return untouched, len(rows) - len(untouched)
