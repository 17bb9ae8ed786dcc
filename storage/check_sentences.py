"""The check set: sentences that are labelled without suggestions, and that no model trains on."""

from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import sentences
from spanseed.storage.sentences import FOLDED_TEXT, LAST_TRAINING_KEY, StoredSentence, select

# More would narrow the intervals little, and the live model reads them all at every refit.
MAX_SCORED = 500

_HAS_NO_COPY_IN_TRAINING = f"""NOT EXISTS (SELECT 1 FROM all_sentences t INDEXED BY training_by_text
    WHERE t.status = 'confirmed' AND t.reserved = 0 AND t.retired = 0
        AND {FOLDED_TEXT.format("t")} = {FOLDED_TEXT.format("s")})"""
# Any other draft may owe its labels to a model, or be part of a sentence that was trained on.
_IS_UNTOUCHED = """(+s.status = 'unseen' OR +s.status = 'draft'
    AND NOT EXISTS (SELECT 1 FROM revisions WHERE sentence_id = s.id AND origin != 'imported')
    AND NOT EXISTS (SELECT 1 FROM all_sentences WHERE document_id = s.document_id AND retired))"""


class Size(NamedTuple):
    labelled: int
    waiting: int


def reserve(db: Database, count: int) -> int:
    """Add random sentences that nobody has worked on. Returns how many there were to spare."""
    return db.execute(
        f"""UPDATE all_sentences SET reserved = 1 WHERE id IN (
            SELECT id FROM sentences s WHERE random_key > ? AND NOT reserved
                AND {_IS_UNTOUCHED} AND {_HAS_NO_COPY_IN_TRAINING}
            ORDER BY random_key DESC LIMIT ?)""",
        [LAST_TRAINING_KEY, count],
    ).rowcount


def size(db: Database) -> Size:
    return Size(
        labelled=sentences.count(db, "reserved AND status = 'confirmed'"),
        waiting=sentences.count(db, "reserved AND status IN ('unseen', 'draft')"),
    )


def labelled(db: Database) -> list[StoredSentence]:
    """Those that can be scored. One with a copy among the training sentences is no fair test."""
    where = f"""s.reserved = 1 AND +s.status = 'confirmed' AND {_HAS_NO_COPY_IN_TRAINING}
        ORDER BY s.random_key DESC LIMIT ?"""
    return list(select(db, where, [MAX_SCORED]))
