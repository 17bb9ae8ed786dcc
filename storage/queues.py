"""Which sentences the editor shows next."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlite_utils import Database

from spanseed.engine.records import Status
from spanseed.storage import flags, leases, search, sentences, versions
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.sentences import StoredSentence, by_ids

TO_DO = (Status.UNSEEN, Status.DRAFT)
ANY_STATUS = (*TO_DO, Status.SKIPPED, Status.DISPUTED, Status.CONFIRMED)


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
    flagged: bool = False  # only those with an open flag
    documents: DocumentFilter = ALL
    settled: bool = False  # with several people: show the project's labels, and not one's own

    @property
    def is_to_do(self) -> bool:
        return set(self.statuses) <= set(TO_DO)


# With fewer matches, it is quicker to sort them all than to go through the sentences in order.
_MANY = 10_000
# In a large project, a word that this many of the first sentences have is searched for in those.
_SAMPLE, _ENOUGH_IN_SAMPLE = 1000, 25
_WANTED = "(SELECT id FROM types WHERE counts_as IN (SELECT value FROM json_each(:types)))"
_EVER_OF_TYPE = f"""SELECT sentence_id FROM predicted_spans WHERE type_id IN {_WANTED} UNION ALL
    SELECT sentence_id FROM labels JOIN revisions ON id = revision_id WHERE type_id IN {_WANTED}"""
_POSITION = "(s.document_id, s.start)"
_PLACE = "(SELECT coalesce(max(document_id), 0), start FROM all_sentences WHERE id = :place)"
_FORWARD, _BACKWARD = "s.document_id, s.start", "s.document_id DESC, s.start DESC"
# Each order is a list of conditions, each with its sorting. What meets the first comes first.
_ROUND = [(f"{_POSITION} >= {_PLACE}", _FORWARD), (f"{_POSITION} < {_PLACE}", _FORWARD)]
_DEALT = [
    (
        f"s.id IN ({leases.HELD})",
        "(SELECT id FROM leases WHERE sentence_id = s.id AND person_id = :person)",
    ),
    ("s.id IN awaiting_second", "s.id"),
]
_OWN = "SELECT {} FROM versions WHERE sentence_id = s.id AND person_id = :person"
_OPEN_TO_PERSON = f"""CASE WHEN s.status IN ('unseen', 'draft', 'skipped')
        THEN {leases.HELD_BY_OTHERS} <= ({versions.IS_DOUBLED.format("s.id")})
        ELSE s.id IN awaiting_second AND {leases.HELD_BY_OTHERS} = 0 END
    AND coalesce(({_OWN.format("status")}), 'draft') = 'draft'"""
_OF_TYPE_TO_PERSON = f"""EXISTS (
    SELECT 1 FROM labels WHERE revision_id = ({_OWN.format("id")}) AND type_id IN {_WANTED}
    UNION ALL SELECT 1 FROM predicted_spans
    WHERE sentence_id = s.id AND run_id = s.run_id AND type_id IN {_WANTED}
        AND ({_OWN.format("status")}) IS NOT 'confirmed')"""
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
    person: int | None = None,
) -> list[StoredSentence]:
    """The next ones, but for those already `held`. Document order goes round from the id `place`.

    So do the other orders once they run out, as while no model has made a `ranking`. One `person`
    of several gets first what she was dealt, and then what waits for a second opinion.
    """
    found: list[StoredSentence] = []
    dealt = _DEALT if person is not None and queue.is_to_do else []
    for condition, sorting in dealt + _STRETCHES[queue.order]:
        if len(found) == limit:
            break
        known = [*held, *(sentence.id for sentence in found)]
        values = {"place": place, "limit": limit - len(found), "ranking": json.dumps(ranking)}
        more, is_all = _matching(
            db, queue, known, f"{condition} ORDER BY {sorting}", values, person
        )
        found += more
        if not is_all:
            break
    return found


def preceding(
    db: Database,
    queue: Queue,
    place: int | None,
    held: Sequence[int],
    limit: int,
    person: int | None = None,
) -> list[StoredSentence]:
    """In document order, those before the id `place`; in the others, the last to be decided."""
    if queue.order is Order.DOCUMENT:
        before = "1" if place is None else f"{_POSITION} < {_PLACE}"
        clause = f"{before} ORDER BY {_BACKWARD}"
    else:
        newest = "s.revision_id" if person is None else f"({_OWN.format('id')})"
        clause = f"s.status IN ('confirmed', 'disputed', 'skipped') ORDER BY {newest} DESC"
    return _matching(db, queue, held, clause, {"place": place, "limit": limit}, person)[0][::-1]


def open_to(db: Database, ids: Sequence[int], person: int) -> set[int]:
    """Those of the sentences that are hers to do, or could be dealt to her."""
    sql = f"""SELECT id FROM sentences s
        WHERE id IN (SELECT value FROM json_each(:ids)) AND {_OPEN_TO_PERSON}"""
    values = {"ids": json.dumps(ids), "person": person, "now": time.time()}
    return {number for (number,) in db.execute(sql, values)}


def _matching(
    db: Database,
    queue: Queue,
    held: Sequence[int],
    clause: str,
    values: dict[str, Any],
    person: int | None,
) -> tuple[list[StoredSentence], bool]:
    """The sentences, and whether they are all that there are, up to the limit."""
    within, parameters = queue.documents.sql()
    parameters |= values | {
        "statuses": json.dumps(queue.statuses),
        "held": json.dumps(held),
        "search": search.query(queue.search),
        "marks": queue.search.strip(),
        "types": json.dumps(queue.type_ids),
        "low": queue.confidence[0],
        "high": queue.confidence[1],
        "unchecked": queue.unchecked_for,
        "ids": json.dumps(queue.ids),
        "person": person,
        "now": time.time(),
    }
    conditions = " AND ".join(_conditions(db, queue, person, within, parameters))

    def ids_where(more: str, limit: int) -> list[int]:
        sql = (
            f"SELECT s.id FROM sentences s WHERE {conditions} AND {more} AND {clause} LIMIT :limit"
        )
        return [number for (number,) in db.execute(sql, parameters | {"limit": limit})]

    limit, is_all = values["limit"], True
    if not search.is_indexed(queue.search):
        ids = ids_where("instr(s.text, :marks)" if queue.search.strip() else "1", limit)
    elif sentences.count(db, "1") < _MANY:
        ids = ids_where(f"s.id IN ({search.MATCHING})", limit)
    else:  # the index would list every place of a common word
        sample = ids_where("1", _SAMPLE)
        ids, is_all = search.among(db, sample, queue.search)[:limit], len(sample) < _SAMPLE
        if not is_all and len(ids) < min(limit, _ENOUGH_IN_SAMPLE):
            ids, is_all = ids_where(f"s.id IN ({search.MATCHING})", limit), True
    found = by_ids(db, ids)
    return [found[number] for number in ids], is_all


def _conditions(
    db: Database, queue: Queue, person: int | None, within: str, parameters: dict[str, Any]
) -> list[str]:
    def are_few(query: str) -> bool:
        return bool(
            db.execute(
                f"SELECT count(*) < {_MANY} FROM ({query} LIMIT {_MANY})", parameters
            ).fetchone()[0]
        )

    status = "status IN (SELECT value FROM json_each(:statuses))"
    sure = "SELECT id FROM all_sentences WHERE confidence BETWEEN :low AND :high"
    of_type = "WHERE sentence_id = s.id AND type_id IN (SELECT value FROM json_each(:types))"
    is_shared, by_confidence = person is None, tuple(queue.confidence) != (0, 1)
    applies = {
        # The plus sign stops SQLite from taking the status index, and then sorting all it finds.
        f"+s.{status}": is_shared,
        f"s.id IN (SELECT id FROM all_sentences WHERE {status})": (
            is_shared and sentences.count(db, status, parameters) < _MANY
        ),
        _OPEN_TO_PERSON: not is_shared and queue.is_to_do,
        f"s.id IN (SELECT sentence_id FROM versions WHERE person_id = :person AND {status})": not (
            is_shared or queue.is_to_do or queue.ids or queue.flagged or queue.documents.document_id
        ),
        "s.id NOT IN (SELECT value FROM json_each(:held))": True,
        "(s.run_id IS NOT NULL OR s.status = 'confirmed')": queue.predicted,
        f"EXISTS (SELECT 1 FROM current_labels {of_type} "
        f"UNION ALL SELECT 1 FROM current_suggestions {of_type})": queue.type_ids and is_shared,
        _OF_TYPE_TO_PERSON: queue.type_ids and not is_shared,
        f"s.id IN ({_EVER_OF_TYPE})": queue.type_ids and are_few(_EVER_OF_TYPE),
        "+s.confidence BETWEEN :low AND :high": by_confidence,
        f"s.id IN ({sure})": by_confidence and are_few(sure),
        "s.id IN (SELECT sentence_id FROM unchecked WHERE type_id = :unchecked)": (
            queue.unchecked_for
        ),
        "s.id IN (SELECT id FROM all_sentences WHERE reserved = 1)": queue.check_set,
        "s.id IN (SELECT value FROM json_each(:ids))": queue.ids,
        f"s.id IN ({flags.FLAGGED})": queue.flagged,
        f"s.document_id IN ({within})": queue.documents,
        "(NOT s.reserved OR s.status IN ('confirmed', 'disputed'))": not (
            queue.check_set or queue.ids or queue.flagged
        ),
    }
    return [condition for condition, wanted in applies.items() if wanted]
