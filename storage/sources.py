"""What was imported: sources, their files, and knowing a file or a document again."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    documents: int
    sentences: int


class Fingerprint(NamedTuple):
    of_bytes: str
    of_content: str


def add_source(db: Database, name: str) -> int:
    sql = "INSERT INTO sources VALUES (NULL, ?, 0, 0, ?) RETURNING id"
    return int(db.execute(sql, [name, time.time()]).fetchone()[0])


def add_file(db: Database, source_id: int, name: str, fingerprint: Fingerprint) -> int:
    sql = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?) RETURNING id"
    return int(db.execute(sql, [source_id, name, *fingerprint]).fetchone()[0])


def file_like(db: Database, fingerprint: Fingerprint) -> str | None:
    """The name of a file with the same bytes, or with the same texts and labels."""
    sql = "SELECT name FROM files WHERE bytes_digest = ? OR content_digest = ?"
    row = db.execute(sql, fingerprint).fetchone()
    return str(row[0]) if row else None


def came_without_labels(db: Database, fingerprint: Fingerprint) -> bool:
    """Whether these bytes were imported before, but never with these or any other labels."""
    (known, labelled) = db.execute(
        """SELECT count(*), total(content_digest = :of_content OR EXISTS (
            SELECT 1 FROM documents d JOIN all_sentences s ON s.document_id = d.id
            JOIN revisions r ON r.sentence_id = s.id
            WHERE d.file_id = f.id AND origin = 'imported'))
        FROM files f WHERE bytes_digest = :of_bytes OR content_digest = :of_content""",
        fingerprint._asdict(),
    ).fetchone()
    return bool(known and not labelled)


def file_with_text(db: Database, digest: bytes) -> str | None:
    """The name of a file that has a document with this `text_digest`."""
    sql = "SELECT name FROM documents d JOIN files f ON f.id = d.file_id WHERE d.digest = ?"
    row = db.execute(sql, [digest]).fetchone()
    return str(row[0]) if row else None


def remove_untouched_copy(db: Database, digest: bytes, before_file: int) -> bool:
    """Remove an earlier file's document with this text, if it has no label and no work on it."""
    row = db.execute(
        """SELECT d.id, f.source_id, (SELECT count(*) FROM sentences WHERE document_id = d.id)
        FROM documents d JOIN files f ON f.id = d.file_id
        WHERE d.digest = ? AND d.file_id < ? AND NOT EXISTS (SELECT 1 FROM all_sentences
            WHERE document_id = d.id
            AND (revision_id OR status = 'disputed' OR reserved OR retired))""",
        [digest, before_file],
    ).fetchone()
    if row:
        document_id, source_id, sentence_count = row
        db.execute("DELETE FROM documents WHERE id = ?", [document_id])
        resize_source(db, source_id, documents=-1, sentences=-sentence_count)
    return bool(row)


def resize_source(db: Database, source_id: int, *, documents: int, sentences: int) -> None:
    """Add to its counts."""
    db.execute(
        "UPDATE sources SET documents = documents + ?, sentences = sentences + ? WHERE id = ?",
        [documents, sentences, source_id],
    )


def remove_empty(db: Database) -> None:
    db.execute(
        """DELETE FROM sources WHERE documents = 0 AND NOT EXISTS
        (SELECT 1 FROM files f JOIN documents d ON d.file_id = f.id WHERE source_id = sources.id)"""
    )


def all_sources(db: Database) -> list[Source]:
    return [
        Source(*row) for row in db.execute("SELECT id, name, documents, sentences FROM sources")
    ]


def labels_in_source(db: Database, source_id: int) -> int:
    """Everybody's, settled or not."""
    sql = """SELECT count(*) FROM files f JOIN documents d ON d.file_id = f.id
        JOIN sentences s ON s.document_id = d.id JOIN versions v ON v.sentence_id = s.id
        JOIN labels l ON l.revision_id = v.id
        WHERE f.source_id = ?"""
    return int(db.execute(sql, [source_id]).fetchone()[0])


def check_removable(db: Database, source_id: int) -> None:
    (worked_on,) = db.execute(
        "SELECT count(DISTINCT s.id) FROM revisions r "
        "JOIN all_sentences s ON s.id = r.sentence_id "
        "JOIN documents d ON d.id = s.document_id JOIN files f ON f.id = d.file_id "
        "WHERE f.source_id = ? AND r.origin != 'imported'",
        [source_id],
    ).fetchone()
    if worked_on:
        raise SpanseedError(
            f"You have worked on {worked_on} of its sentences, so it stays: no label is ever lost."
        )


def remove_source(db: Database, source_id: int) -> None:
    check_removable(db, source_id)
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])
