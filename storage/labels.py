"""What people decided: append-only revisions."""

import json
import time
from collections import Counter
from collections.abc import Collection, Iterable

from sqlite_utils import Database

from spanseed.engine.records import Extent, Status
from spanseed.storage import people, versions
from spanseed.storage.sentences import Label, Origin, Rejection


def add_revision(
    db: Database,
    sentence_id: int,
    labels: Iterable[Label],
    *,
    status: Status,
    origin: Origin,
    author: str,
    person: int | None = None,
    created_at: float | None = None,
    decision: str | None = None,
    rejections: Iterable[Rejection] = (),
    unchecked: Collection[int] = (),
    conflicted: bool = False,
    prevails: bool = True,
) -> None:
    """Make these a person's labels, or unless it `prevails`, only add them to the history.

    With no `person` they are the project's, which while she works alone are the owner's.
    `unchecked` has the types that nobody looked for.
    """
    several = people.are_several(db)
    if person is None:
        person = people.PROJECT if several else people.OWNER
    (revision_id,) = db.execute(
        "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        [
            sentence_id,
            status.value,
            origin.value,
            author,
            created_at or time.time(),
            decision,
            conflicted,
            prevails,
            person,
        ],
    ).fetchone()
    db.conn.executemany(
        "INSERT INTO labels VALUES (?, ?, ?, ?)",
        {(revision_id, label.start, label.end, label.type_id) for label in labels},
    )
    db.conn.executemany(
        "INSERT INTO rejections VALUES (?, ?, ?, ?)",
        [(revision_id, *rejection) for rejection in set(rejections)],
    )
    db.conn.executemany(
        "INSERT INTO revision_unchecked VALUES (?, ?)", [(revision_id, n) for n in unchecked]
    )
    if prevails and several:
        versions.settle(db, sentence_id)
    elif prevails:
        versions.set_unchecked(db, sentence_id, unchecked if status is Status.CONFIRMED else ())


def unchecked_in(db: Database, revision_id: int) -> set[int]:
    rows = db.execute(versions.UNCHECKED_IN.format(":id"), {"id": revision_id})
    return {type_id for (type_id,) in rows}


def note_suggested(db: Database, document_id: int, places: Iterable[Extent]) -> None:
    """Record that the labels in these places began as a model's suggestions."""
    rows = ((document_id, *place) for place in places)
    db.conn.executemany("INSERT OR IGNORE INTO suggested_labels VALUES (?, ?, ?)", rows)


def suggested_by_type(db: Database) -> Counter[int]:
    """The confirmed labels that began as suggestions."""
    rows = db.execute(
        """SELECT type_id, count(*) FROM current_labels
        JOIN suggested_labels USING (document_id, start, end)
        WHERE status = 'confirmed' GROUP BY 1"""
    )
    return Counter(dict(rows.fetchall()))


def any_overlap(db: Database) -> bool:
    sql = """SELECT 1 FROM versions v JOIN labels a ON a.revision_id = v.id
        JOIN labels b ON b.revision_id = v.id AND b.start < a.end
            AND (b.start, b.end, b.type_id) > (a.start, a.end, a.type_id)"""
    return bool(db.execute(sql).fetchone())


def moments(db: Database, but_of: int | None) -> set[tuple[float, str]]:
    """The time and author of other people's revisions, by which one is known again in a copy."""
    sql = "SELECT created_at, author FROM revisions WHERE person_id IS NOT ?"
    return set(db.execute(sql, [but_of]))


def last_labelled_at(db: Database, sentence_id: int, person: int) -> float:
    """When she last did so in an app, or 0. A file does not say when its labels were made."""
    sql = """SELECT coalesce(max(created_at), 0) FROM revisions
        WHERE sentence_id = ? AND +person_id = ? AND origin != 'imported'"""
    return float(db.execute(sql, [sentence_id, person]).fetchone()[0])


def is_saved(db: Database, decision: str) -> bool:
    return bool(db.execute("SELECT 1 FROM revisions WHERE decision = ?", [decision]).fetchone())


def conflicted_sentences(db: Database, decisions: Iterable[str]) -> list[int]:
    """Where these decisions were made without seeing another that had come first."""
    rows = db.execute(
        "SELECT DISTINCT sentence_id FROM revisions "
        "WHERE conflicted AND decision IN (SELECT value FROM json_each(?)) ORDER BY id",
        [json.dumps(list(decisions))],
    )
    return [sentence_id for (sentence_id,) in rows]


def is_known_type(db: Database, type_id: int) -> bool:
    """Merged and deleted types count: a browser may still have labels of them on their way."""
    return bool(db.execute("SELECT 1 FROM types WHERE id = ?", [type_id]).fetchone())


def examples_by_type(db: Database) -> Counter[int]:
    """The labels that training would see."""
    return _count(db, "status = 'confirmed' AND NOT reserved")


def confirmed_by_type(db: Database) -> Counter[int]:
    return _count(db, "status = 'confirmed'")


def labels_by_type(db: Database) -> Counter[int]:
    return _count(db, "1")


def last_revision(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM revisions").fetchone()[0])


def confirmed_since(db: Database, revision_id: int) -> int:
    return int(
        db.execute(
            "SELECT count(*) FROM sentences "
            "WHERE status = 'confirmed' AND reserved = 0 AND revision_id > ?",
            [revision_id],
        ).fetchone()[0]
    )


def unchecked_by_type(db: Database) -> dict[int, int]:
    """For each type that came late, how many sentences were confirmed without it."""
    return dict(db.execute("SELECT type_id, count(*) FROM unchecked GROUP BY 1").fetchall())


def last_worked_on(db: Database) -> int:
    """The id of the sentence where the person stopped, or 0."""
    row = db.execute(
        "SELECT sentence_id FROM revisions INDEXED BY work_in_order "
        "WHERE origin IN ('drawn', 'accepted') ORDER BY id DESC LIMIT 1"
    ).fetchone()
    return int(row[0]) if row else 0


def _count(db: Database, where: str) -> Counter[int]:
    rows = db.execute(
        "SELECT counts_as, sum(n) FROM label_counts JOIN types ON id = type_id "
        f"WHERE n AND counts_as IS NOT NULL AND {where} GROUP BY 1"
    )
    return Counter(dict(rows.fetchall()))
