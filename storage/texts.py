"""The files that were imported, and their documents."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Document
from spanseed.storage import sentences
from spanseed.storage.sentences import StoredSentence


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    documents: int
    sentences: int


def add_source(db: Database, name: str, digest: str) -> int:
    (source_id,) = db.execute(
        "INSERT INTO sources (name, digest, created_at) VALUES (?, ?, ?) RETURNING id",
        [name, digest, time.time()],
    ).fetchone()
    return int(source_id)


def source_with_digest(db: Database, digest: str) -> str | None:
    row = db.execute("SELECT name FROM sources WHERE digest = ?", [digest]).fetchone()
    return str(row[0]) if row else None


def all_sources(db: Database) -> list[Source]:
    rows = db.query(
        "SELECT f.id, f.name, count(DISTINCT d.id) AS documents, count(*) AS sentences "
        "FROM sources f JOIN documents d ON d.source_id = f.id "
        "JOIN sentences s ON s.document_id = d.id GROUP BY f.id"
    )
    return [Source(**row) for row in rows]


def remove_source(db: Database, source_id: int) -> None:
    (worked_on,) = db.execute(
        "SELECT count(DISTINCT s.id) FROM revisions r JOIN sentences s ON s.id = r.sentence_id "
        "JOIN documents d ON d.id = s.document_id WHERE d.source_id = ? AND r.origin != 'imported'",
        [source_id],
    ).fetchone()
    if worked_on:
        raise SpanseedError(
            f"You have worked on {worked_on} of its sentences, so it stays: no label is ever lost."
        )
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])


def add_document(db: Database, source_id: int, document: Document, *, reserved: bool) -> list[int]:
    """Store the text and how it is cut, but not its spans. Returns the sentences' ids."""
    (document_id,) = db.execute(
        "INSERT INTO documents (source_id, pretokenized, columns, text) "
        "VALUES (?, ?, ?, ?) RETURNING id",
        [source_id, document.pretokenized, json.dumps(document.columns), document.text],
    ).fetchone()
    return [
        db.execute(
            "INSERT INTO sentences (document_id, reserved, words, text) "
            "VALUES (?, ?, ?, ?) RETURNING id",
            [
                document_id,
                reserved,
                json.dumps(sentence.words, separators=(",", ":")),
                document.text[sentence.start : sentence.end],
            ],
        ).fetchone()[0]
        for sentence in document.sentences
    ]


def documents(
    db: Database, *, with_predictions: bool
) -> Iterator[tuple[Document, list[StoredSentence]]]:
    """Each document that has a confirmed (or predicted) sentence, bare, with all its sentences."""
    rows = db.execute(
        "SELECT d.id, d.text, f.name, d.columns, d.pretokenized FROM documents d "
        "JOIN sources f ON f.id = d.source_id WHERE d.id IN (SELECT document_id FROM sentences "
        "WHERE status = 'confirmed' OR (? AND run_id IS NOT NULL)) ORDER BY d.id",
        [with_predictions],
    )
    for document_id, text, source, columns, pretokenized in rows:
        document = Document(text, (), source, json.loads(columns), bool(pretokenized))
        yield document, list(sentences.select(db, "s.document_id = ? ORDER BY s.id", [document_id]))
