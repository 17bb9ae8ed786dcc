"""Which sentences the editor shows next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlite_utils import Database

from spanseed.engine.records import Status
from spanseed.storage import search
from spanseed.storage.sentences import StoredSentence, by_ids

TO_DO = (Status.UNSEEN, Status.DRAFT)
ANY_STATUS = (*TO_DO, Status.SKIPPED, Status.CONFIRMED)


class Order(StrEnum):
    USEFUL = "useful"
    SUREST = "surest"
    RANDOM = "random"
    DOCUMENT = "document"


@dataclass(frozen=True, kw_only=True)
class Queue:
    statuses: Sequence[Status] = TO_DO
    order: Order = Order.DOCUMENT
    search: str = ""
    predicted: bool = False  # leave out the sentences that no model has read
    type_ids: Sequence[int] = ()  # sentences with any of these; none means all sentences
    confidence: Sequence[float] = (0.0, 1.0)
    unchecked_for: int | None = None  # a type's id
    # Sentences that wait for the check set's labels are only in the queues that set one of these.
    check_set: bool = False
    ids: Sequence[int] = ()


_MANY_SPANS = 10_000
_WANTED = "(SELECT id FROM types WHERE counts_as IN (SELECT value FROM json_each(:types)))"
_EVER_OF_TYPE = f"""SELECT sentence_id FROM predicted_spans WHERE type_id IN {_WANTED} UNION ALL
    SELECT sentence_id FROM labels JOIN revisions ON id = revision_id WHERE type_id IN {_WANTED}"""
_POSITION = "(s.document_id, s.start)"
_PLACE = "(SELECT coalesce(max(document_id), 0), start FROM all_sentences WHERE id = :place)"
_FORWARD, _BACKWARD = "s.document_id, s.start", "s.document_id DESC, s.start DESC"
# Each order is a list of conditions, each with its sorting. What meets the first comes first.
_ROUND = [(f"{_POSITION} >= {_PLACE}", _FORWARD), (f"{_POSITION} < {_PLACE}", _FORWARD)]
_STRETCHES = {
    Order.DOCUMENT: _ROUND,
    Order.RANDOM: [("1", "s.random_key")],
    Order.SUREST: [("s.confidence IS NOT NULL", "s.confidence DESC"), *_ROUND],
    Order.USEFUL: [
        ("s.id = :place AND s.status = 'draft'", "s.id"),
        (
            "s.id IN (SELECT value FROM json_each(:ranking))",
            "(SELECT key FROM json_each(:ranking) WHERE value = s.id)",
        ),
        *_ROUND,
    ],
}


def following(
    db: Database,
    queue: Queue,
    place: int,
    held: Sequence[int],
    limit: int,
    ranking: Sequence[int] = (),
) -> list[StoredSentence]:
    """The next ones, but for those already `held`. Document order goes round from the id `place`.

    So do the other orders once they run out, as while no model has made a `ranking`.
    """
    found: list[StoredSentence] = []
    for condition, sorting in _STRETCHES[queue.order]:
        if len(found) == limit:
            break
        known = [*held, *(sentence.id for sentence in found)]
        values = {"place": place, "limit": limit - len(found), "ranking": json.dumps(ranking)}
        found += _matching(db, queue, known, f"{condition} ORDER BY {sorting}", values)
    return found


def preceding(
    db: Database, queue: Queue, place: int | None, held: Sequence[int], limit: int
) -> list[StoredSentence]:
    """In document order, those before the id `place`; in the others, the last to be decided."""
    if queue.order is Order.DOCUMENT:
        before = "1" if place is None else f"{_POSITION} < {_PLACE}"
        clause = f"{before} ORDER BY {_BACKWARD}"
    else:
        clause = "s.status IN ('confirmed', 'skipped') ORDER BY s.revision_id DESC"
    return _matching(db, queue, held, clause, {"place": place, "limit": limit})[::-1]


def _matching(
    db: Database, queue: Queue, held: Sequence[int], clause: str, values: dict[str, Any]
) -> list[StoredSentence]:
    low, high = queue.confidence
    of_type = "WHERE sentence_id = s.id AND type_id IN (SELECT value FROM json_each(:types))"
    applies = {
        # The plus sign stops SQLite from taking the status index, and then sorting all it finds.
        "+s.status IN (SELECT value FROM json_each(:statuses))": True,
        "s.id NOT IN (SELECT value FROM json_each(:held))": True,
        f"+s.id IN ({search.MATCHING})": search.is_indexed(queue.search),
        "instr(s.text, :marks)": queue.search.strip() and not search.is_indexed(queue.search),
        "(s.run_id IS NOT NULL OR s.status = 'confirmed')": queue.predicted,
        f"EXISTS (SELECT 1 FROM current_labels {of_type} "
        f"UNION ALL SELECT 1 FROM current_suggestions {of_type})": queue.type_ids,
        f"s.id IN ({_EVER_OF_TYPE})": queue.type_ids and _are_rare(db, queue.type_ids),
        "+s.confidence BETWEEN :low AND :high": low > 0 or high < 1,
        "EXISTS (SELECT 1 FROM unchecked WHERE sentence_id = s.id AND type_id = :unchecked)": (
            queue.unchecked_for
        ),
        "s.reserved = 1": queue.check_set,
        "s.id IN (SELECT value FROM json_each(:ids))": queue.ids,
        "(NOT s.reserved OR s.status = 'confirmed')": not (queue.check_set or queue.ids),
    }
    parameters = values | {
        "statuses": json.dumps(queue.statuses),
        "held": json.dumps(held),
        "search": search.query(queue.search),
        "marks": queue.search.strip(),
        "types": json.dumps(queue.type_ids),
        "low": low,
        "high": high,
        "unchecked": queue.unchecked_for,
        "ids": json.dumps(queue.ids),
    }
    conditions = " AND ".join(condition for condition, wanted in applies.items() if wanted)
    sql = f"SELECT s.id FROM sentences s WHERE {conditions} AND {clause} LIMIT :limit"
    ids = [number for (number,) in db.execute(sql, parameters)]
    found = by_ids(db, ids)
    return [found[number] for number in ids]


def _are_rare(db: Database, type_ids: Sequence[int]) -> bool:
    """Then it is quicker to start from their spans than to look in sentence after sentence."""
    sql = f"SELECT count(*) < :many FROM ({_EVER_OF_TYPE} LIMIT :many)"
    return bool(db.execute(sql, {"types": json.dumps(type_ids), "many": _MANY_SPANS}).fetchone()[0])
