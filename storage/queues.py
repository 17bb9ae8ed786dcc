"""Which sentences the editor shows next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from spanseed.engine.records import Status
from spanseed.storage.sentences import StoredSentence, select

TO_DO = (Status.UNSEEN, Status.DRAFT)
ANY_STATUS = (*TO_DO, Status.SKIPPED, Status.CONFIRMED)


@dataclass(frozen=True, kw_only=True)
class Queue:
    statuses: Sequence[Status] = TO_DO
    suggestions: bool = False  # show them, and leave out the sentences that still wait for theirs
    type_ids: Sequence[int] = ()  # sentences with any of these; none means all sentences
    confidence: Sequence[float] = (0.0, 1.0)
    before_newest_type: bool = False  # only those last decided before it was added


# The plus sign keeps SQLite walking by id: by the status index it would sort the whole project.
_MATCHES = """
+s.status IN (SELECT value FROM json_each(:statuses))
AND (NOT :suggestions OR s.run_id IS NOT NULL OR s.status = 'confirmed')
AND (:low <= 0 AND :high >= 1 OR s.confidence BETWEEN :low AND :high)
AND (:types = '[]' OR EXISTS (
    SELECT 1 FROM current_labels
    WHERE sentence_id = s.id AND type_id IN (SELECT value FROM json_each(:types))
    UNION ALL SELECT 1 FROM current_suggestions
    WHERE sentence_id = s.id AND type_id IN (SELECT value FROM json_each(:types))))
AND (NOT :early OR s.revision_id <= (SELECT max(added_after) FROM types WHERE counts_as = id))
AND s.id NOT IN (SELECT value FROM json_each(:held))
"""


def following(
    db: Database, queue: Queue, after: int, held: Sequence[int], limit: int
) -> list[StoredSentence]:
    """The next ones in reading order, going round to the start; none that are already `held`."""
    parameters = _parameters(queue, held) | {"after": after, "limit": limit}
    ahead = f"{_MATCHES} AND s.id > :after ORDER BY s.id LIMIT :limit"
    behind = f"{_MATCHES} AND s.id <= :after ORDER BY s.id LIMIT :limit"
    found = list(select(db, ahead, parameters))
    return found + list(select(db, behind, parameters | {"limit": limit - len(found)}))


def preceding(
    db: Database, queue: Queue, before: int, held: Sequence[int], limit: int
) -> list[StoredSentence]:
    where = f"{_MATCHES} AND s.id < :before ORDER BY s.id DESC LIMIT :limit"
    parameters = _parameters(queue, held) | {"before": before, "limit": limit}
    return list(select(db, where, parameters))[::-1]


def _parameters(queue: Queue, held: Sequence[int]) -> dict[str, Any]:
    low, high = queue.confidence
    return {
        "statuses": json.dumps(queue.statuses),
        "suggestions": queue.suggestions,
        "types": json.dumps(queue.type_ids),
        "early": queue.before_newest_type,
        "low": low,
        "high": high,
        "held": json.dumps(held),
    }
