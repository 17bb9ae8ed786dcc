"""Documents, and how they are cut into sentences."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Document, Extent, Status
from spanseed.engine.text.abbreviations import defined_in
from spanseed.storage import search, sentences, sources, versions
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
} | {Scope.ALL: "SELECT id FROM documents WHERE removed_sentences IS NULL ORDER BY id"}
_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Excerpt(NamedTuple):
    """Sentences that follow each other in a document, perhaps all. The document comes bare."""

    document: Document
    sentences: list[StoredSentence]
    is_whole: bool


def add_document(db: Database, file_id: int, document: Document, digest: bytes) -> int:
    """Only its text, its columns and the abbreviations that it defines."""
    (document_id,) = db.execute(
        "INSERT INTO documents (file_id, pretokenized, columns, text, digest) "
        "VALUES (?, ?, ?, ?, ?) RETURNING id",
        [file_id, document.pretokenized, json.dumps(document.columns), document.text, digest],
    ).fetchone()
    defined = [(document_id, *pair) for pair in defined_in(document.text).items()]
    db.conn.executemany("INSERT INTO abbreviations VALUES (?, ?, ?)", defined)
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


def set_words(db: Database, sentence_id: int, words: Sequence[Extent]) -> None:
    """Only ever finer ones, so that every label still lies on word edges."""
    db.execute(
        "UPDATE all_sentences SET words = ? WHERE id = ?", [_compact_json(words), sentence_id]
    )


def with_digest(db: Database, digest: bytes) -> list[int]:
    sql = "SELECT id FROM documents WHERE digest = ? AND removed_sentences IS NULL ORDER BY id"
    return [number for (number,) in db.execute(sql, [digest])]


def all_sentence_texts(db: Database) -> Iterator[tuple[int, int, str]]:
    """Each sentence's document, start and text, in reading order."""
    return iter(db.execute("SELECT document_id, start, text FROM sentences ORDER BY 1, 2"))


def of_document(db: Database, document_id: int, start: int = 0) -> Iterator[StoredSentence]:
    return sentences.select(
        db, "s.document_id = ? AND s.start >= ? ORDER BY s.start", [document_id, start]
    )


def start_of_sentence_at(db: Database, document_id: int, place: int) -> int:
    sql = "SELECT coalesce(max(start), 0) FROM sentences WHERE document_id = ? AND start <= ?"
    return int(db.execute(sql, [document_id, place]).fetchone()[0])


def document_ids(db: Database, scope: Scope, limit: int = -1) -> list[int]:
    return [number for (number,) in db.execute(f"{_DOCUMENTS[scope]} LIMIT ?", [limit])]


def excerpts(
    db: Database,
    scope: Scope,
    only: Container[int] | None = None,
    limit: int = -1,
    person: int | None = None,
) -> Iterator[Excerpt]:
    """All that is within the scope, of `only` these documents, and `limit` sentences of each.

    With a `person`, the labels are her own, and there are no suggestions.
    """
    in_order = "SELECT id FROM sentences WHERE document_id = ? ORDER BY start"
    within = f"s.document_id = ? AND {_WITHIN[scope]} ORDER BY s.start LIMIT ?"
    for (number,) in db.execute(_DOCUMENTS[scope if person is None else Scope.ALL]):
        if only is None or number in only:
            document = bare_document(db, number)
            places = {row[0]: place for place, row in enumerate(db.execute(in_order, [number]))}
            found = sentences.select(db, within, [number, limit])
            if person is not None:
                own = _labelled_by(db, list(of_document(db, number)), person)
                found = (s for s in own if scope is Scope.ALL or s.status is Status.CONFIRMED)
            left_out = ((places[one.id] - kept, one) for kept, one in enumerate(found))
            for _, pairs in groupby(left_out, key=lambda pair: pair[0]):
                run = [sentence for _, sentence in pairs]
                yield Excerpt(document, run, len(run) == len(places))


def _labelled_by(
    db: Database, found: list[StoredSentence], person: int
) -> Iterator[StoredSentence]:
    known = versions.of(db, [sentence.id for sentence in found])
    for sentence in found:
        own = next((version for version in known[sentence.id] if version.person == person), None)
        yield replace(versions.with_version(sentence, own), confidence=None)


def bare_document(db: Database, number: int) -> Document:
    text, source, columns, pretokenized = db.execute(
        "SELECT text, name, columns, pretokenized "
        "FROM documents d JOIN files f ON f.id = d.file_id WHERE d.id = ?",
        [number],
    ).fetchone()
    return Document(text, (), source, json.loads(columns), bool(pretokenized), number)
