"""Suggestions grouped by their text and type. The check set's are never among them."""

from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import predictions, search
from spanseed.storage.documents import DocumentFilter
from spanseed.storage.sentences import Label


class Group(NamedTuple):
    text: str
    type_id: int
    size: int
    score: float  # the mean
    estimated: bool  # from a sample, in a large project


def largest(db: Database, type_id: int | None, within: DocumentFilter, limit: int) -> list[Group]:
    share, sampled, values = predictions.sample(db, within)
    rows = db.execute(
        f"""SELECT min(text), type_id, count(*), avg(score) FROM current_suggestions
        WHERE sentence_id IN ({sampled})
            AND NOT reserved AND type_id = coalesce(:type, type_id)
        GROUP BY text COLLATE NOCASE, type_id ORDER BY 3 DESC, 1 LIMIT :limit""",
        values | {"type": type_id, "limit": limit},
    )
    return [Group(text, kind, round(n / share), score, share < 1) for text, kind, n, score in rows]


class Member(NamedTuple):
    sentence_id: int
    start: int  # of the sentence
    text: str  # likewise
    span: Label


def members(db: Database, group: Group, within: DocumentFilter, limit: int) -> list[Member]:
    """The index leads, in order of id, so that the search can stop at the limit."""
    near = "all_sentences s"
    if search.is_indexed(group.text):
        near = "search(:search) CROSS JOIN all_sentences s ON s.id = search.rowid"
    documents, values = within.sql()
    rows = db.execute(
        f"""SELECT s.id, s.start, s.text, c.start, c.end, c.type_id, c.score
        FROM {near} CROSS JOIN current_suggestions c ON c.sentence_id = s.id
        WHERE NOT c.reserved AND c.type_id = :type AND c.text = :text COLLATE NOCASE
            AND {f"+c.document_id IN ({documents})" if within else 1} LIMIT :limit""",
        values
        | {
            "type": group.type_id,
            "text": group.text,
            "search": search.phrase(group.text),
            "limit": limit,
        },
    )
    return [Member(number, start, text, Label(*span)) for number, start, text, *span in rows]
