"""The files that were imported, and their documents."""

import json
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Document, Extent
from spanseed.storage import search, sentences
from spanseed.storage.sentences import StoredSentence


class Scope(StrEnum):
    """Which sentences leave in an export. Each includes those before it."""

    CONFIRMED = "confirmed"
    PREDICTED = "predicted"
    ALL = "all"


_WITHIN = {
    Scope.CONFIRMED: "+status = 'confirmed'",
    Scope.PREDICTED: "(+status = 'confirmed' OR +run_id IS NOT NULL)",
    Scope.ALL: "1",
}
_DOCUMENTS = {
    scope: f"""SELECT DISTINCT document_id FROM all_sentences INDEXED BY sentences_in_order
        WHERE NOT retired AND {within} ORDER BY document_id"""
    for scope, within in _WITHIN.items()
} | {Scope.ALL: "SELECT id FROM documents ORDER BY id"}
_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    documents: int
    sentences: int


class Fingerprint(NamedTuple):
    of_bytes: str
    of_content: str


class Stretch(NamedTuple):
    """Sentences that follow each other in a document, which comes bare."""

    document: Document
    sentences: list[StoredSentence]
    is_whole: bool


def add_source(db: Database, name: str, *, documents: int, sentences: int) -> int:
    (source_id,) = db.execute(
        "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?) RETURNING id",
        [name, documents, sentences, time.time()],
    ).fetchone()
    return int(source_id)


def add_file(db: Database, source_id: int, name: str, fingerprint: Fingerprint) -> int:
    sql = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?) RETURNING id"
    return int(db.execute(sql, [source_id, name, *fingerprint]).fetchone()[0])


def file_like(db: Database, fingerprint: Fingerprint) -> str | None:
    sql = "SELECT name FROM files WHERE bytes_digest = ? OR content_digest = ?"
    row = db.execute(sql, fingerprint).fetchone()
    return str(row[0]) if row else None


def all_sources(db: Database) -> list[Source]:
    return [
        Source(*row) for row in db.execute("SELECT id, name, documents, sentences FROM sources")
    ]


def remove_source(db: Database, source_id: int) -> None:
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
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])


def add_document(db: Database, file_id: int, document: Document) -> int:
    """Only its text and columns."""
    (document_id,) = db.execute(
        "INSERT INTO documents (file_id, pretokenized, columns, text) "
        "VALUES (?, ?, ?, ?) RETURNING id",
        [file_id, document.pretokenized, json.dumps(document.columns), document.text],
    ).fetchone()
    return int(document_id)


def add_sentence(
    db: Database,
    document_id: int,
    whole: str,
    words: Sequence[Extent],
    *,
    lot: float,
    reserved: bool,
    run_id: int | None = None,
    confidence: float | None = None,
) -> int:
    """With no span or search entry. Naming the prediction to come saves indexing it twice."""
    start, text = words[0][0], whole[words[0][0] : words[-1][1]]
    added = db.execute(  # RETURNING would double the time that this takes
        "INSERT INTO all_sentences "
        "(document_id, start, lot, reserved, run_id, base_run_id, confidence, words, text) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [document_id, start, lot, reserved, run_id, run_id, confidence, _compact_json(words), text],
    )
    return added.lastrowid or 0


def recut(
    db: Database, old: Sequence[StoredSentence], new: Iterable[Sequence[Extent]]
) -> list[int]:
    """Retire neighbouring sentences for bare ones with these words. Returns the new ids."""
    ids = json.dumps([sentence.id for sentence in old])
    chosen = "IN (SELECT value FROM json_each(?))"
    text, pretokenized, file_id, lot = db.execute(
        "SELECT d.text, d.pretokenized, d.file_id, min(s.lot) FROM documents d "
        f"JOIN sentences s ON s.document_id = d.id WHERE s.id {chosen}",
        [ids],
    ).fetchone()
    if pretokenized:
        raise SpanseedError("This text came already cut into sentences, and keeps them.")
    db.execute(f"UPDATE all_sentences SET retired = 1 WHERE id {chosen}", [ids])
    db.execute(f"DELETE FROM unchecked WHERE sentence_id {chosen}", [ids])
    reserved = any(sentence.reserved for sentence in old)
    made = [
        add_sentence(db, old[0].document_id, text, words, lot=lot, reserved=reserved)
        for words in new
    ]
    search.catch_up(db)
    db.execute(
        "UPDATE sources SET sentences = sentences + ? "
        "WHERE id = (SELECT source_id FROM files WHERE id = ?)",
        [len(made) - len(old), file_id],
    )
    return made


def document_ids(db: Database, scope: Scope, limit: int = -1) -> list[int]:
    return [number for (number,) in db.execute(f"{_DOCUMENTS[scope]} LIMIT ?", [limit])]


def stretches(
    db: Database, scope: Scope, only: Container[int] | None = None, limit: int = -1
) -> Iterator[Stretch]:
    """All that is within the scope, of `only` these documents, and `limit` sentences of each."""
    in_order = "SELECT id FROM sentences WHERE document_id = ? ORDER BY start"
    within = f"s.document_id = ? AND {_WITHIN[scope]} ORDER BY s.start LIMIT ?"
    for (number,) in db.execute(_DOCUMENTS[scope]):
        if only is None or number in only:
            document = _bare_document(db, number)
            places = {row[0]: place for place, row in enumerate(db.execute(in_order, [number]))}
            found = sentences.select(db, within, [number, limit])
            left_out = ((places[one.id] - kept, one) for kept, one in enumerate(found))
            for _, pairs in groupby(left_out, key=lambda pair: pair[0]):
                run = [sentence for _, sentence in pairs]
                yield Stretch(document, run, len(run) == len(places))


def _bare_document(db: Database, number: int) -> Document:
    text, source, columns, pretokenized = db.execute(
        "SELECT text, name, columns, pretokenized "
        "FROM documents d JOIN files f ON f.id = d.file_id WHERE d.id = ?",
        [number],
    ).fetchone()
    return Document(text, (), source, json.loads(columns), bool(pretokenized), number)
