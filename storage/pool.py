"""What the live model asks about the sentences that it keeps at hand."""

import json
from collections.abc import Collection
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage.sentences import StoredSentence, select


class PoolState(NamedTuple):
    to_do: bool
    skipped: bool
    base_run_id: int | None


def states(db: Database, ids: Collection[int]) -> dict[int, PoolState]:
    """For those of the sentences that are still there."""
    rows = db.execute(
        "SELECT id, status IN ('unseen', 'draft') AND NOT reserved, status = 'skipped', "
        "base_run_id FROM sentences WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(ids))],
    )
    return {n: PoolState(bool(to_do), bool(skipped), base) for n, to_do, skipped, base in rows}


def draw(db: Database, after: float, limit: int) -> tuple[list[StoredSentence], float]:
    """The next unconfirmed sentences, in random order, and the key to go on from."""
    where = "s.random_key > ? AND +s.status != 'confirmed' AND NOT s.reserved ORDER BY s.random_key"
    found = list(select(db, f"{where} LIMIT ?", [after, limit]))
    if found:
        (after,) = db.execute(
            "SELECT random_key FROM sentences WHERE id = ?", [found[-1].id]
        ).fetchone()
    return found, after


def stamp(db: Database) -> tuple[int, ...]:
    """Differs after sentences are added, removed, cut anew or reserved."""
    row = db.execute(
        "SELECT (SELECT max(id) FROM all_sentences), (SELECT count(*) FROM sources), "
        "(SELECT total(n) FROM sentence_counts WHERE reserved)"
    )
    return tuple(row.fetchone())
