"""Every revision that a sentence has had."""

import json
from dataclasses import dataclass

from sqlite_utils import Database

from spanseed.engine.records import Extent, Status
from spanseed.storage.sentences import Label, Origin, Rejection, StoredSentence


@dataclass(frozen=True)
class Version:
    id: int
    extent: Extent  # the part of the sentence that it speaks of
    created_at: float
    author: str
    origin: Origin
    status: Status
    conflicted: bool  # its author had not seen the one before it
    labels: tuple[Label, ...]
    rejections: tuple[Rejection, ...]


def of(db: Database, sentence: StoredSentence, person: int | None = None) -> list[Version]:
    """Newest first: everybody's, or one person's.

    Those of the sentences that it was cut from count too, within its own words.
    """
    rows = db.execute(
        """SELECT r.id, max(s.start, :start), min(json_extract(s.words, '$[#-1][1]'), :end),
            r.created_at, r.author, r.origin, r.status, r.conflicted,
            (SELECT json_group_array(json_array(l.start, l.end, t.counts_as)) FROM labels l
                JOIN types t ON t.id = l.type_id WHERE revision_id = r.id AND t.counts_as),
            (SELECT json_group_array(json_array(start, end, type_id)) FROM typed_rejections
                WHERE revision_id = r.id)
        FROM all_sentences s JOIN revisions r ON r.sentence_id = s.id
        WHERE s.document_id = :document AND s.start < :end AND (s.id = :id
            OR s.retired AND json_extract(s.words, '$[#-1][1]') > :start)
            AND r.person_id = coalesce(:person, r.person_id)
        ORDER BY r.id DESC""",
        {
            "id": sentence.id,
            "person": person,
            "document": sentence.document_id,
            "start": sentence.words[0][0],
            "end": sentence.words[-1][1],
        },
    )
    return [
        Version(
            number,
            (start, end),
            time,
            author,
            Origin(origin),
            Status(status),
            bool(conflicted),
            tuple(filter(sentence.holds, sorted(Label(*span) for span in json.loads(drawn)))),
            tuple(filter(sentence.holds, (Rejection(*span) for span in json.loads(rejected)))),
        )
        for number, start, end, time, author, origin, status, conflicted, drawn, rejected in rows
    ]
