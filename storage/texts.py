"""Documents, and how they are cut into sentences."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Document, Extent
from spanseed.storage import search, sentences, sources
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


class Stretch(NamedTuple):
    """Sentences that follow each other in a document, which comes bare."""

    document: Document
    sentences: list[StoredSentence]
    is_whole: bool


def add_document(db: Database, file_id: int, document: Document, digest: bytes) -> int:
    """Only its text and columns."""
    (document_id,) = db.execute(
        "INSERT INTO documents (file_id, pretokenized, columns, text, digest) "
        "VALUES (?, ?, ?, ?, ?) RETURNING id",
        [file_id, document.pretokenized, json.dumps(document.columns), document.text, digest],
    ).fetchone()
    return int(document_id)


def add_sentence(
    db: Database,
    document_id: int,
    whole: str,
    words: Sequence[Extent],
    *,
    random_key: float,
    reserved: bool,
    run_id: int | None = None,
    confidence: float | None = None,
) -> int:
    """With no span or search entry. Naming the prediction to come saves indexing it twice."""
    start, text = words[0][0], whole[words[0][0] : words[-1][1]]
    added = db.execute(  # RETURNING would double the time that this takes
        "INSERT INTO all_sentences "
        "(document_id, start, random_key, reserved, run_id, base_run_id, confidence, words, text) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            document_id,
            start,
            random_key,
            reserved,
            run_id,
            run_id,
            confidence,
            _compact_json(words),
            text,
        ],
    )
    return added.lastrowid or 0


def recut(
    db: Database, old: Sequence[StoredSentence], new: Iterable[Sequence[Extent]]
) -> list[int]:
    """Retire neighbouring sentences for bare ones with these words. Returns the new ids."""
    ids = [sentence.id for sentence in old]
    text, pretokenized, random_key = db.execute(
        "SELECT d.text, d.pretokenized, min(s.random_key) FROM documents d "
        "JOIN sentences s ON s.document_id = d.id WHERE s.id IN (SELECT value FROM json_each(?))",
        [json.dumps(ids)],
    ).fetchone()
    if pretokenized:
        raise SpanseedError("This text came already cut into sentences, and keeps them.")
    made = [
        add_sentence(
            db, old[0].document_id, text, words, random_key=random_key, reserved=old[0].reserved
        )
        for words in new
    ]
    search.catch_up(db)
    replace_sentences(db, ids, made)
    return made


def replace_sentences(db: Database, old: Sequence[int], new: Sequence[int]) -> None:
    """Retire some sentences of a document for others, which may have been retired before."""
    for ids, retired in ((old, True), (new, False)):
        db.conn.executemany(
            "UPDATE all_sentences SET retired = ? WHERE id = ?", [(retired, n) for n in ids]
        )
    db.conn.executemany("DELETE FROM unchecked WHERE sentence_id = ?", [(n,) for n in old])
    (source_id,) = db.execute(
        "SELECT source_id FROM all_sentences s JOIN documents d ON d.id = s.document_id "
        "JOIN files f ON f.id = d.file_id WHERE s.id = ?",
        old[:1],
    ).fetchone()
    sources.resize_source(db, source_id, documents=0, sentences=len(new) - len(old))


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
