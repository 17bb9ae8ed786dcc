"""Suggestions grouped by their text and type. The check set's are never among them."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import predictions, search
from spanseed.storage.sentences import Label, StoredSentence, select


class Group(NamedTuple):
    text: str
    type_id: int
    size: int
    score: float  # the mean
    estimated: bool  # from a sample, in a large project


def largest(db: Database, type_id: int | None, limit: int) -> list[Group]:
    share = predictions.sample_share(db)
    rows = db.execute(
        f"""SELECT min(text), type_id, count(*), avg(score) FROM current_suggestions
        WHERE sentence_id IN ({predictions.SAMPLED})
            AND NOT reserved AND type_id = coalesce(:type, type_id)
        GROUP BY text COLLATE NOCASE, type_id ORDER BY 3 DESC, 1 LIMIT :limit""",
        {"type": type_id, "limit": limit, "share": share},
    )
    return [Group(text, kind, round(n / share), score, share < 1) for text, kind, n, score in rows]


def members(db: Database, group: Group) -> Iterator[tuple[StoredSentence, Label]]:
    # The index narrows the search, if the text has anything that it indexes.
    near = f"s.id IN ({search.MATCHING})" if search.is_indexed(group.text) else "1"
    where = f"""{near} AND NOT s.reserved AND EXISTS (SELECT 1 FROM current_suggestions
        WHERE sentence_id = s.id AND type_id = :type AND text = :text COLLATE NOCASE)
        ORDER BY s.id"""
    values = {"type": group.type_id, "text": group.text, "search": search.phrase(group.text)}
    for sentence in select(db, where, values):
        for span in sentence.suggestions:
            text = sentence.slice(span.start, span.end)
            if (span.type_id, text.lower()) == (group.type_id, group.text.lower()):
                yield sentence, span
