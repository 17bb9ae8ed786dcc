"""Reading sentences, each with its current labels and suggestions."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Example, Extent, Mention, Status, outer_first, word_range

# Each sentence has a random key, from 0 to 1, which is its place in every random order. Those above
# this are kept for the check set: while they are unlabelled, no model trains on them.
LAST_TRAINING_KEY = 0.75
ANY_TYPE = 0
# For this package only: SQL for a sentence's text as its copies have it too. An index holds it.
FOLDED_TEXT = "lower(replace({}.text, ' ', ''))"


class Label(NamedTuple):
    """A span as it is stored: by its type's id, so that renaming a type touches none."""

    start: int
    end: int
    type_id: int
    score: float | None = None


class Rejection(NamedTuple):
    """Words that are not of this type. With `ANY_TYPE`, they are no entity at all."""

    start: int
    end: int
    type_id: int = ANY_TYPE


class Origin(StrEnum):
    DRAWN = "drawn"
    ACCEPTED = "accepted"
    BULK = "bulk"
    IMPORTED = "imported"


class Revision(NamedTuple):
    id: int
    origin: Origin
    author: str
    decision: str | None

    @property
    def token(self) -> str:
        """What an editor quotes to show which revision it has seen."""
        return self.decision or f"revision {self.id}"


class Neighbour(NamedTuple):
    id: int
    document_id: int
    text: str


@dataclass(frozen=True)
class StoredSentence:
    id: int
    document_id: int
    text: str
    words: tuple[Extent, ...]  # in the document, like all offsets
    status: Status
    reserved: bool  # for the check set
    unchecked: frozenset[int]  # the types that were added after it was confirmed
    revision: Revision | None
    labels: tuple[Label, ...]
    rejections: tuple[Rejection, ...]
    suggestions: tuple[Label, ...]  # none overlaps a label, unless labels are nested
    confidence: float | None  # None until a model has read the sentence

    def slice(self, start: int, end: int) -> str:
        return self.text[start - self.words[0][0] : end - self.words[0][0]]

    def holds(self, span: Label | Rejection) -> bool:
        return self.words[0][0] <= span[0] and span[1] <= self.words[-1][1]

    def has_rejected(self, span: Label) -> bool:
        rejected_as = (r.type_id for r in self.rejections if r[:2] == span[:2])
        return not {span.type_id, ANY_TYPE}.isdisjoint(rejected_as)

    @property
    def extent(self) -> Extent:
        return self.words[0][0], self.words[-1][1]

    @cached_property
    def word_texts(self) -> tuple[str, ...]:
        origin = self.words[0][0]
        return tuple(self.text[start - origin : end - origin] for start, end in self.words)

    def example(self, names: Mapping[int, str]) -> Example:
        unchecked = frozenset(names[type_id] for type_id in self.unchecked)
        return Example(self.word_texts, self.mentions(self.labels, names), unchecked)

    def mentions(self, spans: Iterable[Label], names: Mapping[int, str]) -> tuple[Mention, ...]:
        return tuple(
            Mention(*word_range(self.words, span.start, span.end), names[span.type_id], span.score)
            for span in sorted(spans, key=outer_first)
        )

    def spans(self, mentions: Iterable[Mention], ids: Mapping[str, int]) -> list[Label]:
        words = self.words
        return [
            Label(words[m.start][0], words[m.end - 1][1], ids[m.label], m.score) for m in mentions
        ]


@dataclass(frozen=True)
class Tally:
    sentences: int
    confirmed: int
    skipped: int
    to_review: int  # read by a model, and neither confirmed nor skipped
    disputed: int
    teaching: int  # confirmed, and not in the check set


_SELECT = """
SELECT s.id, s.document_id, s.text, s.words, s.status, s.reserved, s.confidence,
    (SELECT json_group_array(type_id) FROM unchecked WHERE sentence_id = s.id),
    (SELECT json_array(id, origin, author, decision) FROM revisions WHERE id = s.revision_id),
    (SELECT json_group_array(json_array(start, end, type_id))
        FROM typed_rejections WHERE revision_id = s.revision_id),
    (SELECT json_group_array(json_array(start, end, type_id))
        FROM current_labels WHERE sentence_id = s.id),
    (SELECT json_group_array(json_array(start, end, type_id, score))
        FROM current_suggestions WHERE sentence_id = s.id)
"""


def select(
    db: Database, where: str, parameters: Any, among: str = "sentences"
) -> Iterator[StoredSentence]:
    """For this package only: `where` and `among` are SQL."""
    for row in db.execute(f"{_SELECT} FROM {among} s WHERE {where}", parameters):
        sentence_id, document_id, text, words, status, reserved, confidence, *nested = row
        unchecked, revision, rejected, drawn, guessed = (json.loads(n or "null") for n in nested)
        yield StoredSentence(
            id=sentence_id,
            document_id=document_id,
            text=text,
            words=tuple((start, end) for start, end in json.loads(words)),
            status=Status(status),
            reserved=bool(reserved),
            unchecked=frozenset(unchecked),
            revision=revision and Revision(revision[0], Origin(revision[1]), *revision[2:]),
            labels=tuple(sorted({Label(*span) for span in drawn})),  # merging types can make twins
            rejections=tuple(Rejection(*span) for span in sorted(rejected)),
            suggestions=tuple(Label(*span) for span in sorted(guessed)),
            confidence=confidence,
        )


def by_ids(db: Database, ids: Sequence[int]) -> dict[int, StoredSentence]:
    found = select(db, "s.id IN (SELECT value FROM json_each(?))", [json.dumps(ids)])
    return {sentence.id: sentence for sentence in found}


def retired(db: Database, sentence_id: int) -> StoredSentence | None:
    """One that has been joined or split."""
    return next(select(db, "s.id = ? AND s.retired", [sentence_id], "all_sentences"), None)


def successor(db: Database, sentence_id: int) -> StoredSentence | None:
    """The sentence itself, or the one that now holds its first word."""
    where = """(s.document_id, s.start) <= (SELECT document_id, start FROM all_sentences
        WHERE id = ?) ORDER BY s.document_id DESC, s.start DESC LIMIT 1"""
    return next(select(db, where, [sentence_id]), None)


def neighbours(db: Database, ids: Sequence[int]) -> dict[int, tuple[Neighbour | None, ...]]:
    """The sentence before each of these, and the one after, in reading order."""
    near = """(SELECT json_array(id, document_id, text) FROM sentences
              WHERE (document_id, start) {0} (s.document_id, s.start)
              ORDER BY document_id {1}, start {1} LIMIT 1)"""
    rows = db.execute(
        f"SELECT id, {near.format('<', 'DESC')}, {near.format('>', 'ASC')} FROM sentences s "
        "WHERE id IN (SELECT value FROM json_each(?))",
        [json.dumps(ids)],
    )
    return {n: tuple(side and Neighbour(*json.loads(side)) for side in both) for n, *both in rows}


def document_part(db: Database, sentence_id: int, size: int) -> list[StoredSentence]:
    """The sentence's document, or of a long one the part of `size` sentences that it is in."""
    where = """s.document_id = (SELECT document_id FROM sentences WHERE id = :id)
        ORDER BY s.start LIMIT :size OFFSET (
            SELECT count(*) / :size * :size FROM sentences own JOIN sentences other
            ON other.document_id = own.document_id AND other.start < own.start
            WHERE own.id = :id)"""
    return list(select(db, where, {"id": sentence_id, "size": size}))


def for_training(db: Database, newest: int = -1) -> Iterator[StoredSentence]:
    """All, or only the `newest` to be decided."""
    where = """s.id IN (SELECT id FROM sentences WHERE status = 'confirmed' AND reserved = 0
               ORDER BY revision_id DESC LIMIT ?) ORDER BY s.id"""
    return select(db, where, [newest])


def unlabelled_sample(db: Database, limit: int) -> list[StoredSentence]:
    """Unconfirmed sentences that training may read, scattered over the project but repeatably."""
    where = f"""+s.status != 'confirmed' AND NOT s.reserved AND s.random_key <= ?
        AND {FOLDED_TEXT.format("s")} NOT IN
            (SELECT {FOLDED_TEXT.format("c")} FROM sentences c WHERE c.reserved = 1)
        ORDER BY s.random_key LIMIT ?"""
    return list(select(db, where, [LAST_TRAINING_KEY, limit]))


def tally(db: Database) -> Tally:
    return Tally(
        sentences=count(db, "1"),
        confirmed=count(db, "status = 'confirmed'"),
        skipped=count(db, "status = 'skipped'"),
        to_review=count(db, "status IN ('unseen', 'draft') AND run_id >= 0"),
        disputed=count(db, "status = 'disputed'"),
        teaching=count(db, "status = 'confirmed' AND NOT reserved"),
    )


def count(db: Database, where: str, parameters: Any = ()) -> int:
    """For this package only: `where` is SQL about `sentence_counts`."""
    sql = f"SELECT total(n) FROM sentence_counts s WHERE {where}"
    return int(db.execute(sql, parameters).fetchone()[0])


def holder(db: Database, sentence_id: int, place: Extent | None = None) -> StoredSentence:
    """The sentence that a page names, which must still be there and hold `place`."""
    sentence = by_ids(db, [sentence_id]).get(sentence_id)
    if not sentence or (place and not (place[0] < place[1] and sentence.holds(Label(*place, 0)))):
        raise SpanseedError("That sentence has been joined, split or removed elsewhere.")
    return sentence
