"""The check set: sentences that are labelled without suggestions, and that no model trains on."""

from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import sentences
from spanseed.storage.sentences import LAST_TRAINING_LOT, StoredSentence, select

# More would narrow the intervals little, and the live model reads them all at every refit.
MAX_SCORED = 500


class Size(NamedTuple):
    labelled: int
    waiting: int


def reserve(db: Database, count: int) -> int:
    """Add random sentences that nobody has decided. Returns how many there were to spare."""
    return db.execute(
        """UPDATE all_sentences SET reserved = 1 WHERE id IN (
            SELECT id FROM sentences WHERE lot > ? AND NOT reserved
                AND +status IN ('unseen', 'draft') ORDER BY lot DESC LIMIT ?)""",
        [LAST_TRAINING_LOT, count],
    ).rowcount


def size(db: Database) -> Size:
    return Size(
        labelled=sentences.count(db, "reserved AND status = 'confirmed'"),
        waiting=sentences.count(db, "reserved AND status IN ('unseen', 'draft')"),
    )


def labelled(db: Database) -> list[StoredSentence]:
    where = "s.reserved = 1 AND +s.status = 'confirmed' ORDER BY s.lot DESC LIMIT ?"
    return list(select(db, where, [MAX_SCORED]))
