"""Concepts, their synonyms, and the linker's suggestions."""

import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.linking import Synonym, spelling_key
from spanseed.storage import search, settings

_SEARCHED = 500  # ranking every match of one letter would take seconds
_OF_TYPE = "c.type_id IN (SELECT id FROM types WHERE counts_as = :type)"


class Concept(NamedTuple):
    id: int
    code: str | None
    name: str


def add(db: Database, synonyms: Iterable[Synonym], type_ids: Mapping[str, int]) -> int:
    """A concept's first term is its name. Returns how many terms were new."""
    concepts: dict[tuple[int, str], int] = {}
    rows = []
    for text, kind, code in synonyms:
        if (key := (type_ids[kind], code)) not in concepts:
            concepts[key] = concept_for(db, *key, text)
        rows.append((concepts[key], text, spelling_key(text)))
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM synonyms").fetchone()
    sql = "INSERT OR IGNORE INTO synonyms (concept_id, text, key) VALUES (?, ?, ?)"
    added = db.conn.executemany(sql, rows).rowcount
    db.execute(
        "INSERT INTO synonym_search (rowid, text) SELECT id, text FROM synonyms WHERE id > ?",
        [last],
    )
    _changed(db)
    return added


def clear(db: Database) -> None:
    """The concepts stay, since people's choices may point at them."""
    db.execute("INSERT INTO synonym_search (synonym_search) VALUES ('delete-all')")
    db.execute("DELETE FROM synonyms")
    _changed(db)


def size(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM synonyms").fetchone()[0])


def stamp(db: Database) -> tuple[object, ...]:
    """Differs after any change to the terms or the suggestions."""
    suggested = db.execute("SELECT count(*), total(concept_id) FROM concept_suggestions").fetchone()
    return (edition(db), *suggested)


def edition(db: Database) -> str:
    """Differs after any change to the terms."""
    return settings.get(db, "vocabulary")


def _changed(db: Database) -> None:
    settings.put(db, "vocabulary", uuid.uuid4().hex)
    forget_suggestions(db)


def concept_for(db: Database, type_id: int, code: str | None, name: str) -> int:
    """The concept with this code, or else a new one."""
    sql = f"SELECT id FROM concepts c WHERE code = :code AND {_OF_TYPE}"
    if found := db.conn.execute(sql, {"code": code, "type": type_id}).fetchone():
        return int(found[0])
    return (
        db.conn.execute(
            "INSERT INTO concepts VALUES (NULL, ?, ?, ?)", [type_id, code, name]
        ).lastrowid
        or 0
    )


def concepts(db: Database, ids: Iterable[int]) -> dict[int, Concept]:
    sql = "SELECT id, code, name FROM concepts WHERE id IN (SELECT value FROM json_each(?))"
    return {row[0]: Concept(*row) for row in db.execute(sql, [json.dumps(list(ids))])}


def terms_of(db: Database, type_id: int) -> Iterator[tuple[str, int]]:
    """Each synonym's key, with its concept."""
    sql = f"""SELECT key, concept_id FROM synonyms JOIN concepts c ON c.id = concept_id
        WHERE {_OF_TYPE} ORDER BY synonyms.id"""
    return iter(db.execute(sql, {"type": type_id}))


def look_up(db: Database, type_id: int, key: str) -> tuple[int | None, bool]:
    """The concept of a spelling, and whether it is final: the linker may have yet to see it."""
    row = db.conn.execute(
        f"""SELECT concept_id FROM (SELECT concept_id FROM synonyms
            CROSS JOIN concepts c ON c.id = concept_id WHERE key = :key AND {_OF_TYPE}
            GROUP BY 1 ORDER BY count(*) DESC, 1)
        UNION ALL SELECT concept_id FROM concept_suggestions
            WHERE key = :key AND type_id = :type""",
        {"key": key, "type": type_id},
    ).fetchone()
    return (row[0], True) if row else (None, False)


def suggest(db: Database, type_id: int, found: Iterable[tuple[str, int | None]]) -> None:
    rows = ((key, type_id, concept) for key, concept in found)
    db.conn.executemany("INSERT OR REPLACE INTO concept_suggestions VALUES (?, ?, ?)", rows)


def forget_suggestions(db: Database, *, only_empty: bool = False) -> None:
    db.execute("DELETE FROM concept_suggestions WHERE NOT ? OR concept_id IS NULL", [only_empty])


def find(db: Database, type_id: int, typed: str, limit: int) -> list[tuple[Concept, str]]:
    """By code, by the whole term, then by its words' starts. Each with the term that matched."""
    rows = db.execute(
        f"""SELECT c.id, code, name, text FROM (
            SELECT id AS concept_id, name AS text, 0 AS place FROM concepts
                WHERE code IN (:typed, upper(:typed))
            UNION ALL SELECT concept_id, text, 1 FROM synonyms WHERE key = :key
            UNION ALL SELECT * FROM (SELECT concept_id, s.text, 1 + length(s.text)
                FROM synonym_search(:search) f CROSS JOIN synonyms s ON s.id = f.rowid
                CROSS JOIN concepts c ON c.id = concept_id WHERE {_OF_TYPE} LIMIT {_SEARCHED})
        ) JOIN concepts c ON c.id = concept_id WHERE {_OF_TYPE}
        GROUP BY c.id ORDER BY min(place), c.id LIMIT :limit""",
        {
            "typed": typed.strip(),
            "key": spelling_key(typed),
            "search": search.query(typed),
            "type": type_id,
            "limit": limit,
        },
    )
    return [(Concept(*fields), text) for *fields, text in rows]
