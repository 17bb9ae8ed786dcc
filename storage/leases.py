"""Sentences that were dealt to a person, which nobody else gets for a while."""

import json
import time
from collections.abc import Iterable, Sequence

from sqlite_utils import Database

LEASE_SECONDS = 15 * 60
_MOST_RENEWED = 20  # older ones she has passed over, unless she is still in their document

# SQL for how many other people hold the sentence.
HELD_BY_OTHERS = """(SELECT count(*) FROM leases
    WHERE sentence_id = s.id AND person_id != :person AND expires_at > :now)"""
HELD = "SELECT sentence_id FROM leases WHERE person_id = :person AND expires_at > :now"


def held_by(db: Database, person: int) -> set[int]:
    return {number for (number,) in db.execute(HELD, {"person": person, "now": time.time()})}


def all_held(db: Database) -> list[int]:
    sql = "SELECT sentence_id FROM leases WHERE expires_at > ? ORDER BY id"
    return [number for (number,) in db.execute(sql, [time.time()])]


def grant(db: Database, person: int, sentence_ids: Iterable[int]) -> None:
    db.execute("DELETE FROM leases WHERE expires_at <= ?", [now := time.time()])
    db.conn.executemany(
        "INSERT OR IGNORE INTO leases (sentence_id, person_id, expires_at) VALUES (?, ?, ?)",
        ((number, person, now + LEASE_SECONDS) for number in sentence_ids),
    )


def renew(db: Database, person: int, finished: Sequence[int]) -> None:
    """She is at work, so she keeps her sentences, but for those that she has `finished`."""
    values = {"person": person, "now": time.time(), "finished": json.dumps(finished)}
    db.execute(
        """DELETE FROM leases WHERE person_id = :person
            AND sentence_id IN (SELECT value FROM json_each(:finished))""",
        values,
    )
    db.execute(
        f"""UPDATE leases SET expires_at = :now + {LEASE_SECONDS} WHERE person_id = :person
            AND expires_at > :now
            AND (sentence_id IN ({HELD} ORDER BY id DESC LIMIT {_MOST_RENEWED})
                OR (SELECT document_id FROM all_sentences WHERE id = sentence_id) IN
                    (SELECT document_id FROM all_sentences
                    WHERE id IN (SELECT value FROM json_each(:finished))))""",
        values,
    )
