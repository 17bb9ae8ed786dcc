"""The files that were imported, and their documents."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Document, Extent
from spanseed.storage import search, sentences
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
        "SELECT count(DISTINCT s.id) FROM revisions r "
        "JOIN all_sentences s ON s.id = r.sentence_id "
        "JOIN documents d ON d.id = s.document_id WHERE d.source_id = ? AND r.origin != 'imported'",
        [source_id],
    ).fetchone()
    if worked_on:
        raise SpanseedError(
            f"You have worked on {worked_on} of its sentences, so it stays: no label is ever lost."
        )
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])


def add_document(
    db: Database, source_id: int, document: Document, lots: Random, *, reserved: bool
) -> list[int]:
    """Store the text and how it is cut, but not its spans. Returns the sentences' ids."""
    (document_id,) = db.execute(
        "INSERT INTO documents (source_id, pretokenized, columns, text) "
        "VALUES (?, ?, ?, ?) RETURNING id",
        [source_id, document.pretokenized, json.dumps(document.columns), document.text],
    ).fetchone()
    return [
        _add_sentence(db, document_id, document.text, sentence.words, lots.random(), reserved)
        for sentence in document.sentences
    ]


def recut(
    db: Database, old: Sequence[StoredSentence], new: Iterable[Sequence[Extent]]
) -> list[int]:
    """Retire neighbouring sentences for bare ones with these words. Returns the new ids."""
    ids = json.dumps([sentence.id for sentence in old])
    chosen = "IN (SELECT value FROM json_each(?))"
    text, pretokenized, lot = db.execute(
        "SELECT d.text, d.pretokenized, min(s.lot) FROM documents d "
        f"JOIN sentences s ON s.document_id = d.id WHERE s.id {chosen}",
        [ids],
    ).fetchone()
    if pretokenized:
        raise SpanseedError("This text came already cut into sentences, and keeps them.")
    db.execute(f"UPDATE all_sentences SET retired = 1 WHERE id {chosen}", [ids])
    db.execute(f"DELETE FROM unchecked WHERE sentence_id {chosen}", [ids])
    reserved = any(sentence.reserved for sentence in old)
    return [_add_sentence(db, old[0].document_id, text, words, lot, reserved) for words in new]


def _add_sentence(
    db: Database, document_id: int, whole: str, words: Sequence[Extent], lot: float, reserved: bool
) -> int:
    start, text = words[0][0], whole[words[0][0] : words[-1][1]]
    (sentence_id,) = db.execute(
        "INSERT INTO all_sentences (document_id, start, lot, reserved, words, text) "
        "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        [document_id, start, lot, reserved, json.dumps(words, separators=(",", ":")), text],
    ).fetchone()
    search.add(db, sentence_id, text)
    return int(sentence_id)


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
        yield (
            document,
            list(sentences.select(db, "s.document_id = ? ORDER BY s.start", [document_id])),
        )
