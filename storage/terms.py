"""Words whose label is known without their context: listed, drawn in a draft, or rejected."""

from collections import Counter
from collections.abc import Iterable, Mapping

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Term

MAX_TERMS = 50_000
_MOST_REPEATS = 50  # by then, one more vote changes nothing

_LISTED = "terms JOIN types ON types.id = type_id WHERE counts_as"


def add(db: Database, type_id: int, texts: Iterable[str]) -> int:
    """Returns how many were new."""
    added = db.conn.executemany(
        "INSERT OR IGNORE INTO terms (type_id, text) VALUES (?, ?)",
        ((type_id, text) for text in texts),
    )
    if counts(db).total() > MAX_TERMS:
        raise SpanseedError(f"A project’s lists can hold at most {MAX_TERMS:,} terms.")
    return added.rowcount


def clear(db: Database, type_id: int) -> None:
    db.execute(f"DELETE FROM terms WHERE id IN (SELECT terms.id FROM {_LISTED} = ?)", [type_id])


def listed(db: Database, type_id: int) -> list[str]:
    return [text for (text,) in db.execute(f"SELECT text FROM {_LISTED} = ?", [type_id])]


def counts(db: Database) -> Counter[int]:
    rows = db.execute(f"SELECT counts_as, count(*) FROM {_LISTED} IS NOT NULL GROUP BY 1")
    return Counter(dict(rows.fetchall()))


def stamp(db: Database) -> tuple[int, ...]:
    """Differs after any change to the lists."""
    return tuple(db.execute("SELECT (SELECT count(*) FROM terms), max(id) FROM terms").fetchone())


def to_remember(db: Database, names: Mapping[int, str]) -> list[Term]:
    """A rejection under a label only corrected a type or an edge, so it does not count."""
    rows = db.execute(
        f"""SELECT text, counts_as, NULL, 1 FROM {_LISTED} IS NOT NULL
        UNION ALL SELECT text, type_id, NULL, count(*) FROM current_labels
            WHERE status IN ('draft', 'skipped') AND reserved = 0 GROUP BY 1, 2
        UNION ALL SELECT substr(s.text, r.start - s.start + 1, r.end - r.start), NULL, r.type_id,
                count(*)
            FROM typed_rejections r CROSS JOIN revisions v ON v.id = r.revision_id
            CROSS JOIN sentences s ON s.id = v.sentence_id AND s.revision_id = v.id
            WHERE NOT s.reserved AND NOT EXISTS (SELECT 1 FROM labels l
                WHERE l.revision_id = v.id AND l.start < r.end AND r.start < l.end) GROUP BY 1, 3"""
    )
    return [
        term
        for text, type_id, rejected_as, times in rows
        for term in [Term((text,), names.get(type_id), names.get(rejected_as))]
        * min(times, _MOST_REPEATS)
    ]
