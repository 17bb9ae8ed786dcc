"""Suggestions grouped by their text and type. The check set's are never among them."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage.sentences import Label, StoredSentence, select


class Group(NamedTuple):
    text: str
    type_id: int
    size: int
    score: float  # the mean


def largest(db: Database, type_id: int | None, limit: int) -> list[Group]:
    rows = db.execute(
        """SELECT min(text), type_id, count(*), avg(score) FROM current_suggestions
        WHERE NOT reserved AND type_id = coalesce(?, type_id)
        GROUP BY text COLLATE NOCASE, type_id ORDER BY 3 DESC, 1 LIMIT ?""",
        [type_id, limit],
    )
    return [Group(*row) for row in rows]


def members(db: Database, group: Group) -> Iterator[tuple[StoredSentence, Label]]:
    where = """s.id IN (SELECT sentence_id FROM current_suggestions
               WHERE NOT reserved AND type_id = ? AND text = ? COLLATE NOCASE) ORDER BY s.id"""
    for sentence in select(db, where, [group.type_id, group.text]):
        for span in sentence.suggestions:
            text = sentence.slice(span.start, span.end)
            if (span.type_id, text.lower()) == (group.type_id, group.text.lower()):
                yield sentence, span
