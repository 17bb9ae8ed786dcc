"""What models guessed. It is kept apart from labels, so a model can never overwrite a person."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlite_utils import Database

from spanseed.engine.records import Prediction, flatten
from spanseed.storage import settings
from spanseed.storage.documents import DocumentFilter
from spanseed.storage.runs import LIVE
from spanseed.storage.sentences import Label, StoredSentence, count, select

_SAMPLE_SENTENCES = 4000
_UNADAPTED = "SELECT id FROM runs WHERE options IS NULL"  # the live model, and imported files
# Predictions from a file were brought to be reviewed, so only a later run takes their place.
_WAITING = f"""s.base_run_id IS NOT :run AND (s.reserved OR s.status != 'confirmed'
    AND coalesce(s.base_run_id, 0) NOT IN ({_UNADAPTED} AND id > :run))"""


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


def add_guesses(
    db: Database,
    run_id: int,
    guesses: Iterable[tuple[StoredSentence, Prediction]],
    type_ids: Mapping[str, int],
) -> None:
    nested = settings.is_nested(db)
    for sentence, guess in guesses:
        spans = sentence.spans(guess.mentions if nested else flatten(guess.mentions)[0], type_ids)
        add(
            db,
            run_id,
            sentence.id,
            spans,
            confidence=guess.confidence,
            uncertainty=guess.uncertainty,
        )


def of_run(db: Database, run_id: int, sentence_ids: Sequence[int]) -> dict[int, list[Label]]:
    """All that the run predicted, whatever people have decided, for the sentences it has read."""
    rows = db.execute(
        """SELECT sentence_id, (
            SELECT json_group_array(json_array(start, end, counts_as, score))
            FROM predicted_spans s JOIN types t ON t.id = type_id
            WHERE (s.sentence_id, s.run_id) = (p.sentence_id, p.run_id) AND counts_as IS NOT NULL
        ) FROM predictions p
        WHERE run_id = ? AND sentence_id IN (SELECT value FROM json_each(?))""",
        [run_id, json.dumps(sentence_ids)],
    )
    return {number: sorted(Label(*span) for span in json.loads(spans)) for number, spans in rows}


def carry_over(db: Database, old: Sequence[int], new: StoredSentence) -> None:
    """Give a sentence that was cut from others their predictions, if one run made them all."""
    run_id, run_count, confidence = db.execute(
        "SELECT min(run_id), count(DISTINCT coalesce(run_id, -1)), min(confidence) "
        "FROM all_sentences WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(old)],
    ).fetchone()
    if run_id is not None and run_count == 1:
        spans = [span for found in of_run(db, run_id, old).values() for span in found]
        add(db, run_id, new.id, filter(new.holds, spans), confidence=confidence, uncertainty=None)


def restore(db: Database, run_id: int | None) -> None:
    """Make this run's predictions current again. With None, withdraw those of adapted runs."""
    db.execute(
        f"""UPDATE all_sentences SET (run_id, confidence, base_run_id) = (
            SELECT run_id, confidence, nullif(run_id, :live) FROM predictions
            WHERE sentence_id = all_sentences.id AND (run_id = :run OR run_id IN ({_UNADAPTED}))
            ORDER BY run_id DESC
        ) WHERE base_run_id IN (SELECT id FROM runs WHERE options IS NOT NULL)
            OR id IN (SELECT sentence_id FROM predictions WHERE run_id = :run)""",
        {"run": run_id, "live": LIVE},
    )


def withdraw_live(db: Database) -> None:
    """Wherever an adapted run has read a sentence, make its own prediction current again."""
    db.execute(
        """UPDATE all_sentences SET (run_id, confidence) = (
            SELECT run_id, confidence FROM predictions
            WHERE sentence_id = all_sentences.id AND run_id = base_run_id
        ) WHERE base_run_id IS NOT NULL AND id IN
            (SELECT id FROM all_sentences WHERE run_id = ? AND confidence IS NOT NULL)""",
        [LIVE],
    )


def waiting(
    db: Database, run_id: int, first: Sequence[int], start: int, limit: int
) -> list[StoredSentence]:
    """What the run has yet to read: the ids `first`, the check set, then from the id `start` on."""
    parameters = {"run": run_id, "first": json.dumps(first), "start": start, "limit": limit}
    choices = (
        "s.id IN (SELECT value FROM json_each(:first))",
        "s.reserved = 1",
        "s.id >= :start ORDER BY s.id",
        "s.id < :start ORDER BY s.id",
    )
    found = (list(select(db, f"{_WAITING} AND {c} LIMIT :limit", parameters)) for c in choices)
    return next(filter(None, found), [])


def count_waiting(db: Database, run_id: int) -> int:
    return count(db, _WAITING, {"run": run_id})


def count_unread(db: Database) -> int:
    """The unconfirmed sentences that no model has read."""
    return count(db, "status != 'confirmed' AND run_id < 0")


def clear(db: Database, run_id: int) -> None:
    """Delete the run's predictions, except those still shown and those on the check set."""
    db.execute(
        """DELETE FROM predictions WHERE run_id = :run AND sentence_id IN
        (SELECT id FROM all_sentences WHERE NOT reserved AND base_run_id IS NOT :run)""",
        {"run": run_id},
    )


def drop_nested(db: Database) -> None:
    """Of predicted spans that overlap, keep those that start first and end last."""
    db.execute(
        """DELETE FROM predicted_spans AS p WHERE EXISTS (SELECT 1 FROM predicted_spans o
        WHERE (o.sentence_id, o.run_id) = (p.sentence_id, p.run_id) AND p.start < o.end
            AND (o.start, -o.end, o.type_id) < (p.start, -p.end, p.type_id))"""
    )


def any_stored(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM predictions LIMIT 1").fetchone())


def waiting_by_run(db: Database) -> Counter[int]:
    """How many unconfirmed sentences hold each run's suggestions."""
    rows = db.execute(
        "SELECT run_id, sum(n) FROM sentence_counts "
        "WHERE status != 'confirmed' AND run_id >= 0 AND NOT reserved GROUP BY 1"
    )
    return Counter(dict(rows.fetchall()))


def main_run(db: Database, run_id: int | None) -> int:
    """This run or the live model, whichever made more of the predictions that wait for review."""
    counts = waiting_by_run(db)
    return run_id if run_id and counts[run_id] > counts[LIVE] else LIVE


def sample(db: Database, within: DocumentFilter) -> tuple[float, str, dict[str, Any]]:
    """For this package only. Suggestions are counted in all predicted sentences, or in a sample.

    Returns the sample's share, a query for its ids, and that query's parameters.
    """
    documents, values = within.sql()
    predicted = "FROM all_sentences WHERE run_id IS NOT NULL"
    if within:
        predicted += f" AND document_id IN ({documents})"
        (size,) = db.execute(f"SELECT count(*) {predicted}", values).fetchone()
    else:
        size = count(db, "run_id >= 0")
    share = min(1.0, _SAMPLE_SENTENCES / max(1, size))
    return share, f"SELECT id {predicted} AND random_key < :share", values | {"share": share}
