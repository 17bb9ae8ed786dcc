"""Every label and open suggestion in a project, for counting."""

from collections.abc import Iterator

from sqlite_utils import Database

LABEL_SCORE = 2.0  # above any suggestion's


def all_mentions(db: Database) -> Iterator[tuple[int, int, str, bool, float]]:
    """Document, type, text, whether the sentence is confirmed, and the score.

    The check set's suggestions are left out, as its labels must owe nothing to a model.
    """
    return iter(
        db.execute(
            """SELECT document_id, type_id, text, status = 'confirmed', ? FROM current_labels
            UNION ALL SELECT document_id, type_id, text, 0, score FROM current_suggestions
            WHERE status != 'confirmed' AND NOT reserved""",
            [LABEL_SCORE],
        )
    )


def suggested_in_confirmed(db: Database) -> Iterator[tuple[str, int]]:
    """Text and type of the suggestions for types that a confirmed sentence was not checked for."""
    sql = "SELECT DISTINCT text, type_id FROM current_suggestions WHERE status = 'confirmed'"
    return iter(db.execute(sql))


def stamp(db: Database) -> str:
    """Differs after nearly any change to them. A live model's second thoughts may pass unseen."""
    row = db.execute(
        """SELECT (SELECT max(id) FROM revisions), (SELECT max(id) FROM all_sentences),
            (SELECT group_concat(counts_as) FROM types),
            (SELECT group_concat(status || run_id || ':' || n) FROM sentence_counts WHERE n)"""
    )
    return repr(row.fetchone())
