"""What models guessed. It is kept apart from labels, so a model can never overwrite a person."""

from collections import Counter
from collections.abc import Iterable

from sqlite_utils import Database

from spanseed.storage.sentences import Label, StoredSentence, select

_WAITING = "s.status != 'confirmed' AND s.run_id IS NOT :run"


def add(
    db: Database,
    run_id: int,
    sentence_id: int,
    spans: Iterable[Label],
    *,
    confidence: float,
    uncertainty: float | None,
) -> None:
    """Store one prediction, unless its sentence was removed while the model read it."""
    db.execute(
        "DELETE FROM predictions WHERE sentence_id = ? AND run_id = ?", [sentence_id, run_id]
    )
    added = db.execute(
        "INSERT INTO predictions SELECT id, ?, ?, ? FROM sentences WHERE id = ?",
        [run_id, confidence, uncertainty, sentence_id],
    )
    if added.rowcount:
        db.conn.executemany(
            "INSERT INTO predicted_spans VALUES (?, ?, ?, ?, ?, ?)",
            [(sentence_id, run_id, *span) for span in spans],
        )


def waiting(db: Database, run_id: int, start: int, limit: int) -> list[StoredSentence]:
    """Unconfirmed sentences that the run has not read, from the id `start` on."""
    where = f"{_WAITING} AND s.id >= :start ORDER BY s.id LIMIT :limit"
    return list(select(db, where, {"run": run_id, "start": start, "limit": limit}))


def count_waiting(db: Database, run_id: int) -> int:
    sql = f"SELECT count(*) FROM sentences s WHERE {_WAITING}"
    return int(db.execute(sql, {"run": run_id}).fetchone()[0])


def any_stored(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM predictions LIMIT 1").fetchone())


def unreviewed(db: Database) -> tuple[int, Counter[int]]:
    """How many unconfirmed sentences have a prediction, and their spans by type, drawn ones too."""
    chosen = "SELECT id FROM sentences WHERE status != 'confirmed' AND run_id IS NOT NULL"
    (count,) = db.execute(f"SELECT count(*) FROM ({chosen})").fetchone()
    spans = db.execute(
        "SELECT type_id, count(*) FROM (SELECT type_id FROM current_suggestions UNION ALL "
        f"SELECT type_id FROM current_labels WHERE sentence_id IN ({chosen})) GROUP BY 1"
    )
    return count, Counter(dict(spans.fetchall()))
