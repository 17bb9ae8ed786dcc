"""Listing, filtering and removing documents."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlite_utils import Database

from spanseed.engine.formats.columns import title_of
from spanseed.storage import sources, versions

_SAMPLED_PER_SOURCE, _MOST_VALUES = 500, 1000
_JOINED = "documents d JOIN files f ON f.id = d.file_id JOIN sources o ON o.id = f.source_id"
_IS_ALONE = "NOT EXISTS (SELECT 1 FROM documents WHERE file_id = d.file_id AND id != d.id)"
_VALUE = "(SELECT trim(CAST(value AS TEXT)) FROM json_each(d.columns) WHERE key = :column)"


@dataclass(frozen=True, kw_only=True)
class DocumentFilter:
    """Which documents a queue, a table or an export is about. By default, all."""

    source_ids: tuple[int, ...] = ()
    added_from: float | None = None
    added_before: float | None = None
    column: str | None = None  # with `value`
    value: str = ""
    document_id: int | None = None

    def __bool__(self) -> bool:
        return self != DocumentFilter()

    def sql(self) -> tuple[str, dict[str, Any]]:
        """For this package only: a query for the documents' ids, and its parameters."""
        applies = {
            "d.id NOT IN (SELECT id FROM documents WHERE removed_sentences IS NOT NULL)": True,
            "o.id IN (SELECT value FROM json_each(:source_ids))": self.source_ids,
            "o.created_at >= :added_from": self.added_from is not None,
            "o.created_at < :added_before": self.added_before is not None,
            f"{_VALUE} = trim(:value) COLLATE NOCASE": self.column is not None,
            "d.id = :document_id": self.document_id is not None,
        }
        conditions = " AND ".join(condition for condition, wanted in applies.items() if wanted)
        values = vars(self) | {"source_ids": json.dumps(self.source_ids)}
        return f"SELECT d.id FROM {_JOINED} WHERE {conditions}", values


ALL = DocumentFilter()


class Listed(NamedTuple):
    id: int
    title: str
    file: str
    added_at: float
    columns: dict[str, Any]
    sentences: int
    confirmed: int


def ids(db: Database, within: DocumentFilter) -> list[int]:
    sql, values = within.sql()
    return [number for (number,) in db.execute(f"{sql} ORDER BY d.id", values)]


def listed(
    db: Database, within: DocumentFilter, search: str = "", limit: int = -1
) -> Iterator[Listed]:
    """`search` is a document's number, or part of its file's name or of any column's value."""
    sql, values = within.sql()
    matches = """(CAST(d.id AS TEXT) = :search OR instr(lower(f.name), lower(:search)) OR EXISTS
        (SELECT 1 FROM json_each(d.columns) WHERE instr(lower(value), lower(:search))))"""
    rows = db.execute(
        f"""SELECT d.id, f.name, o.created_at, d.columns, {_IS_ALONE},
            (SELECT count(*) FROM sentences WHERE document_id = d.id),
            (SELECT count(*) FROM sentences WHERE document_id = d.id AND +status = 'confirmed')
        FROM {_JOINED}
        WHERE d.id IN ({sql} AND {matches if search else 1} ORDER BY d.id LIMIT :limit)
        ORDER BY d.id""",
        values | {"search": search, "limit": limit},
    )
    for number, file, added_at, stored, alone, *counts in rows:
        columns = json.loads(stored)
        yield Listed(
            number, title_of(columns, file, number, alone=alone), file, added_at, columns, *counts
        )


def titles(db: Database, document_ids: Sequence[int]) -> dict[int, str]:
    rows = db.execute(
        f"""SELECT d.id, f.name, d.columns, {_IS_ALONE} FROM {_JOINED}
        WHERE d.id IN (SELECT value FROM json_each(?))""",
        [json.dumps(document_ids)],
    )
    return {n: title_of(json.loads(own), file, n, alone=alone) for n, file, own, alone in rows}


def entry_sentence(db: Database, document_id: int) -> int | None:
    row = db.execute(
        """SELECT id FROM sentences WHERE document_id = ?
        ORDER BY status NOT IN ('unseen', 'draft'), start LIMIT 1""",
        [document_id],
    ).fetchone()
    return row and int(row[0])


def next_open(db: Database, within: DocumentFilter, after: int) -> int | None:
    sql, values = within.sql()
    row = db.execute(
        f"""SELECT document_id FROM sentences WHERE document_id > :after AND NOT reserved
            AND +status IN ('unseen', 'draft') AND {f"document_id IN ({sql})" if within else 1}
        ORDER BY document_id LIMIT 1""",
        values | {"after": after},
    ).fetchone()
    return row and int(row[0])


def column_names(db: Database, limit: int = _SAMPLED_PER_SOURCE) -> list[str]:
    """From the first `limit` documents of each source, or with -1 from all."""
    sql = """SELECT DISTINCT j.key FROM (SELECT columns FROM files f
        JOIN documents d ON d.file_id = f.id WHERE source_id = ? LIMIT ?) d, json_each(d.columns) j
        WHERE j.type NOT IN ('array', 'object')"""
    rows = (db.execute(sql, [one.id, limit]) for one in sources.all_sources(db))
    return list(dict.fromkeys(name for own in rows for (name,) in own))


def column_values(db: Database, column: str) -> list[str]:
    sql = f"SELECT DISTINCT {_VALUE} AS found FROM documents d WHERE found != '' LIMIT :most"
    return sorted(value for (value,) in db.execute(sql, {"column": column, "most": _MOST_VALUES}))


def abbreviations(db: Database, document_id: int | None = None) -> dict[int, dict[str, str]]:
    """By document: of one, or of all."""
    where = "document_id = :id" if document_id else "1"
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for number, short, long in db.execute(
        f"SELECT * FROM abbreviations WHERE {where}", {"id": document_id}
    ):
        found[number][short] = long
    return found


def labelled_texts(db: Database, document_id: int, person: int) -> list[tuple[str, int]]:
    """What this person has labelled in the document, with each label's type, the newest last."""
    rows = db.execute(
        """SELECT substr(s.text, l.start - s.start + 1, l.end - l.start), counts_as
        FROM sentences s CROSS JOIN versions v ON v.sentence_id = s.id
        CROSS JOIN labels l ON l.revision_id = v.id CROSS JOIN types t ON t.id = l.type_id
        WHERE s.document_id = ? AND +s.status != 'unseen' AND NOT s.reserved AND v.person_id = ?
            AND counts_as GROUP BY 1, 2 ORDER BY max(v.id)""",
        [document_id, person],
    )
    return rows.fetchall()


def has_labels(db: Database, document_id: int) -> bool:
    sql = """SELECT 1 FROM all_sentences s WHERE document_id = ?
        AND EXISTS (SELECT 1 FROM revisions WHERE sentence_id = s.id)"""
    return bool(db.execute(sql, [document_id]).fetchone())


def remove(db: Database, document_id: int) -> None:
    """One with labels is only taken out of use, so that it can be put back."""
    live = [
        n for (n,) in db.execute("SELECT id FROM sentences WHERE document_id = ?", [document_id])
    ]
    if not live:
        return
    _resize(db, document_id, -1, len(live))
    if has_labels(db, document_id):
        db.table("documents").update(document_id, {"removed_sentences": json.dumps(live)})
        db.execute("UPDATE all_sentences SET retired = 1 WHERE document_id = ?", [document_id])
        db.conn.executemany("DELETE FROM unchecked WHERE sentence_id = ?", [(n,) for n in live])
    else:
        db.execute("DELETE FROM documents WHERE id = ?", [document_id])
        sources.remove_empty(db)


def removed(db: Database) -> dict[int, str]:
    rows = db.execute("SELECT id FROM documents WHERE removed_sentences IS NOT NULL")
    return titles(db, [number for (number,) in rows])


def put_back(db: Database, document_id: int) -> None:
    if live := json.loads(db.table("documents").get(document_id)["removed_sentences"] or "[]"):
        db.execute("UPDATE documents SET removed_sentences = NULL WHERE id = ?", [document_id])
        _resize(db, document_id, 1, len(live))
        for number in live:
            db.execute("UPDATE all_sentences SET retired = 0 WHERE id = ?", [number])
            versions.settle(db, number)


def _resize(db: Database, document_id: int, sign: int, sentences: int) -> None:
    (source_id,) = db.execute(
        f"SELECT o.id FROM {_JOINED} WHERE d.id = ?", [document_id]
    ).fetchone()
    sources.resize_source(db, source_id, documents=sign, sentences=sign * sentences)
