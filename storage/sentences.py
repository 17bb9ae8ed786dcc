"""Reading sentences, each with its current labels and suggestions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlite_utils import Database

from spanseed.engine.records import Example, Extent, Mention, Status, word_range


class Label(NamedTuple):
    """A span as it is stored: by its type's id, so that renaming a type touches none."""

    start: int
    end: int
    type_id: int
    score: float | None = None


class Revision(NamedTuple):
    id: int
    author: str
    decision: str | None


@dataclass(frozen=True)
class StoredSentence:
    id: int
    document_id: int
    text: str
    words: tuple[Extent, ...]  # in the document, like all offsets
    status: Status
    revision: Revision | None
    labels: tuple[Label, ...]
    rejections: tuple[Extent, ...]
    suggestions: tuple[Label, ...]  # none of them overlaps a label
    confidence: float | None  # None until a model has read the sentence

    def slice(self, start: int, end: int) -> str:
        return self.text[start - self.words[0][0] : end - self.words[0][0]]

    @property
    def word_texts(self) -> tuple[str, ...]:
        return tuple(self.slice(*word) for word in self.words)

    def example(self, names: Mapping[int, str], added_after: Mapping[int, int]) -> Example:
        mentions = (
            Mention(*word_range(self.words, label.start, label.end), names[label.type_id])
            for label in self.labels
        )
        checked_at = self.revision.id if self.revision else 0
        unchecked = frozenset(names[n] for n, last in added_after.items() if last >= checked_at)
        return Example(self.word_texts, tuple(mentions), unchecked)


@dataclass(frozen=True)
class Tally:
    sentences: int
    confirmed: int
    skipped: int
    to_review: int  # read by a model, and neither confirmed nor skipped


_SELECT = """
SELECT s.id, s.document_id, s.text, s.words, s.status, s.confidence,
    (SELECT json_array(id, author, decision) FROM revisions WHERE id = s.revision_id),
    (SELECT json_group_array(json_array(start, end))
        FROM rejections WHERE revision_id = s.revision_id),
    (SELECT json_group_array(json_array(start, end, type_id))
        FROM current_labels WHERE sentence_id = s.id),
    (SELECT json_group_array(json_array(start, end, type_id, score))
        FROM current_suggestions WHERE sentence_id = s.id)
FROM sentences s WHERE
"""


def select(db: Database, where: str, parameters: Any) -> Iterator[StoredSentence]:
    """For this package only: `where` is SQL."""
    for row in db.execute(_SELECT + where, parameters):
        sentence_id, document_id, text, words, status, confidence, revision, *lists = row
        rejected, drawn, guessed = (sorted(json.loads(spans)) for spans in lists)
        yield StoredSentence(
            id=sentence_id,
            document_id=document_id,
            text=text,
            words=tuple((start, end) for start, end in json.loads(words)),
            status=Status(status),
            revision=Revision(*json.loads(revision)) if revision else None,
            labels=tuple(Label(*span) for span in drawn),
            rejections=tuple((start, end) for start, end in rejected),
            suggestions=tuple(Label(*span) for span in guessed),
            confidence=confidence,
        )


def by_ids(db: Database, ids: Sequence[int]) -> dict[int, StoredSentence]:
    found = select(db, "s.id IN (SELECT value FROM json_each(?))", [json.dumps(ids)])
    return {sentence.id: sentence for sentence in found}


def for_training(db: Database) -> Iterator[StoredSentence]:
    return select(db, "s.status = 'confirmed' AND NOT s.reserved ORDER BY s.id", [])


def unlabelled_sample(db: Database, limit: int) -> list[StoredSentence]:
    """Unconfirmed sentences that training may read, scattered over the project but repeatably."""
    where = """s.id IN (SELECT id FROM sentences WHERE status != 'confirmed' AND NOT reserved
               ORDER BY (id * 2654435761) % 4294967296 LIMIT ?)"""
    return list(select(db, where, [limit]))


def tally(db: Database) -> Tally:
    return Tally(
        *db.execute(
            "SELECT count(*), count(*) FILTER (WHERE status = 'confirmed'), "
            "count(*) FILTER (WHERE status = 'skipped'), "
            "count(run_id) FILTER (WHERE status IN ('unseen', 'draft')) FROM sentences"
        ).fetchone()
    )
