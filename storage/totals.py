"""How many sentences and labels there are to export."""

from collections import Counter
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.storage import labels, predictions, sentences
from spanseed.storage.documents import DocumentFilter


class Stock(NamedTuple):
    """Counters are by type id."""

    sentences: int
    confirmed: int
    labels: Counter[int]
    confirmed_labels: Counter[int]


class Unreviewed(NamedTuple):
    """The unconfirmed sentences that have a prediction."""

    sentences: int
    suggestions: Counter[int]
    labels: Counter[int]
    estimated: bool  # those two were counted in a sample


def stock(db: Database, within: DocumentFilter) -> Stock:
    if not within:
        tally = sentences.tally(db)
        return Stock(
            tally.sentences,
            tally.confirmed,
            labels.labels_by_type(db),
            labels.confirmed_by_type(db),
        )
    documents, values = within.sql()
    rows = db.execute(
        f"""SELECT type_id, count(*), sum(status = 'confirmed') FROM current_labels
        WHERE document_id IN ({documents}) GROUP BY 1""",
        values,
    ).fetchall()
    return Stock(
        _count(db, "1", within),
        _count(db, "+status = 'confirmed'", within),
        Counter({type_id: count for type_id, count, _ in rows}),
        Counter({type_id: count for type_id, _, count in rows}),
    )


def unreviewed(db: Database, min_score: float, within: DocumentFilter) -> Unreviewed:
    share, sampled, values = predictions.sample(db, within)

    def by_type(source: str) -> Counter[int]:
        sql = f"""SELECT type_id, CAST(round(count(*) / :share) AS INTEGER) FROM {source}
            AND +status != 'confirmed' AND sentence_id IN ({sampled}) GROUP BY 1"""
        return Counter(dict(db.execute(sql, values | {"score": min_score}).fetchall()))

    return Unreviewed(
        _count(db, "status != 'confirmed' AND +run_id >= 0", within),
        by_type("current_suggestions WHERE score >= :score"),
        by_type("current_labels WHERE 1"),
        share < 1,
    )


def _count(db: Database, where: str, within: DocumentFilter) -> int:
    if not within:
        return sentences.count(db, where)
    documents, values = within.sql()
    sql = f"SELECT count(*) FROM sentences WHERE {where} AND document_id IN ({documents})"
    return int(db.execute(sql, values).fetchone()[0])
