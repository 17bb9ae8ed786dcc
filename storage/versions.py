"""Each person's own labels on a sentence, and which of them are the settled ones.

A sentence is settled while all who confirmed it agree. Otherwise it is disputed, and has no
labels, until an adjudication. That stands until somebody confirms other labels after it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from sqlite_utils import Database

from spanseed.engine.records import Status, overlap
from spanseed.storage import settings
from spanseed.storage.people import OWNER, PROJECT
from spanseed.storage.sentences import Label, Origin, Rejection, Revision, StoredSentence

# SQL for whether two people are to label the sentence. Multiplying scatters the ids evenly.
IS_DOUBLED = """({} * 2654435761 % 4294967296) / 4294967296.0
    < (SELECT total(value) FROM settings WHERE key = 'double_share')"""
# SQL for the types that a revision says nothing about: left out of it, or added after it.
UNCHECKED_IN = """SELECT counts_as FROM types t WHERE counts_as AND (after_revision >= {0}
    OR t.id IN (SELECT u.type_id FROM revision_unchecked u WHERE u.revision_id = {0}))"""


@dataclass(frozen=True)
class PersonsLabels:
    person: int
    revision: Revision
    created_at: float
    status: Status
    labels: tuple[Label, ...]
    rejections: tuple[Rejection, ...]
    unchecked: frozenset[int]
    assisted: bool  # she confirmed it while a model's suggestions were on show

    def agrees_with(self, other: "PersonsLabels") -> bool:
        """Neither lacks a label of the other's, unless she did not look for its type."""
        return all(
            label in one.labels or label.type_id in one.unchecked
            for one in (self, other)
            for label in self.labels + other.labels
        )


def of(db: Database, sentence_ids: Sequence[int]) -> dict[int, list[PersonsLabels]]:
    """By sentence, oldest first."""
    rows = db.execute(
        f"""SELECT sentence_id, person_id, id, origin, author, decision, created_at, status,
            (SELECT json_group_array(json_array(start, end, counts_as)) FROM labels
                JOIN types t ON t.id = type_id WHERE revision_id = v.id AND counts_as),
            (SELECT json_group_array(json_array(start, end, type_id)) FROM typed_rejections
                WHERE revision_id = v.id),
            (SELECT json_group_array(counts_as) FROM ({UNCHECKED_IN.format("v.id")})),
            EXISTS (SELECT 1 FROM revisions WHERE sentence_id = v.sentence_id
                AND +person_id = v.person_id AND origin = 'accepted')
        FROM versions v WHERE sentence_id IN (SELECT value FROM json_each(?)) ORDER BY id""",
        [json.dumps(sentence_ids)],
    )
    found = defaultdict(list)
    for number, person, revision, origin, author, decision, time, status, *nested, assisted in rows:
        drawn, rejected, unchecked = map(json.loads, nested)
        found[number].append(
            PersonsLabels(
                person,
                Revision(revision, Origin(origin), author, decision),
                time,
                Status(status),
                tuple(sorted({Label(*span) for span in drawn})),
                tuple(sorted(Rejection(*span) for span in rejected)),
                frozenset(unchecked if status == Status.CONFIRMED else ()),
                bool(assisted),
            )
        )
    return found


def confirmed_by_people(versions: Iterable[PersonsLabels]) -> list[PersonsLabels]:
    return [v for v in versions if v.status is Status.CONFIRMED and v.person != PROJECT]


def settle(db: Database, sentence_id: int) -> None:
    """Make the sentence's own labels and status follow from its versions."""
    if not (versions := of(db, [sentence_id])[sentence_id]):
        return
    confirmed = [version for version in versions if version.status is Status.CONFIRMED]
    since = next((n for n, version in enumerate(confirmed) if version.person == PROJECT), 0)
    standing = confirmed[since:]
    chosen = min(reversed(standing), key=lambda v: len(v.unchecked), default=versions[-1])
    agreed = all(one.agrees_with(other) for one, other in combinations(standing, 2))
    db.execute(
        "UPDATE all_sentences SET revision_id = ?, status = ? WHERE id = ?",
        [chosen.revision.id, chosen.status, sentence_id]
        if agreed
        else [None, Status.DISPUTED, sentence_id],
    )
    set_unchecked(db, sentence_id, chosen.unchecked if agreed else ())
    db.execute("DELETE FROM awaiting_second WHERE sentence_id = ?", [sentence_id])
    _await_second(db, "sentence_id = ?", [sentence_id])


def settle_disputes(db: Database) -> None:
    """For after types were merged or deleted, which may have ended some and begun others."""
    disputed = db.execute("SELECT id FROM sentences WHERE status = 'disputed'")
    for number in {*(number for (number,) in disputed), *doubly_labelled(db)}:
        settle(db, number)


def set_unchecked(db: Database, sentence_id: int, type_ids: Iterable[int]) -> None:
    db.execute("DELETE FROM unchecked WHERE sentence_id = ?", [sentence_id])
    db.conn.executemany("INSERT INTO unchecked VALUES (?, ?)", [(sentence_id, n) for n in type_ids])


def set_double_share(db: Database, share: float) -> None:
    settings.put(db, "double_share", str(share))
    db.execute("DELETE FROM awaiting_second")
    _await_second(db, "1", [])


def awaiting_second(db: Database) -> set[int]:
    return {number for (number,) in db.execute("SELECT sentence_id FROM awaiting_second")}


def seen_by(db: Database, found: Sequence[StoredSentence], person: int) -> list[StoredSentence]:
    """The sentences with this person's own labels, and no sign of anybody else's."""
    ids = [sentence.id for sentence in found]
    versions, guesses, nested = of(db, ids), _predicted(db, ids), settings.is_nested(db)
    bare = unassisted(db, ids)

    def seen(sentence: StoredSentence) -> StoredSentence:
        own = next((v for v in versions[sentence.id] if v.person == person), None)
        if sentence.id in bare:
            return replace(with_version(sentence, own), confidence=None)
        sentence = with_version(sentence, own)
        if shared := shared_draft(versions[sentence.id]):
            if not own or _is_shared(own):
                sentence = replace(sentence, labels=shared.labels, rejections=shared.rejections)
            elif own.revision.id < shared.revision.id:
                added = (label for label in shared.labels if is_open(sentence, label, nested))
                sentence = replace(sentence, labels=tuple(sorted([*own.labels, *added])))
        still_open = (guess for guess in guesses[sentence.id] if is_open(sentence, guess, nested))
        return replace(sentence, suggestions=tuple(still_open))

    return list(map(seen, found))


def shared_draft(versions: Sequence[PersonsLabels]) -> PersonsLabels | None:
    """The labels that everybody starts from: those of a bulk action, or of a partial import."""
    return next(filter(_is_shared, reversed(versions)), None)


def with_version(sentence: StoredSentence, own: PersonsLabels | None) -> StoredSentence:
    return replace(
        sentence,
        status=own.status if own else Status.UNSEEN,
        revision=own.revision if own else None,
        labels=own.labels if own else (),
        rejections=own.rejections if own else (),
        unchecked=own.unchecked if own else frozenset(),
        suggestions=(),
    )


def is_open(sentence: StoredSentence, span: Label, nested: bool) -> bool:
    """Whether nothing that the person did speaks against it, as in `current_suggestions`."""
    checked = sentence.status is Status.CONFIRMED and span.type_id not in sentence.unchecked
    taken = (own[:2] == span[:2] if nested else overlap(own, span) for own in sentence.labels)
    return not (checked or any(taken) or sentence.has_rejected(span))


def doubly_labelled(db: Database) -> Iterator[int]:
    rows = db.execute(
        """SELECT sentence_id FROM versions v JOIN sentences s ON s.id = sentence_id
        WHERE v.status = 'confirmed' AND person_id != :project
            AND sentence_id IN
                (SELECT sentence_id FROM revisions WHERE prevails AND person_id > :owner)
        GROUP BY 1 HAVING count(*) > 1""",
        {"project": PROJECT, "owner": OWNER},
    )
    return (number for (number,) in rows)


def labelled_texts(db: Database) -> Iterator[tuple[str, int]]:
    """Whatever anybody has labelled, settled or not, with its type."""
    return iter(
        db.execute(
            """SELECT DISTINCT substr(s.text, l.start - s.start + 1, l.end - l.start), counts_as
            FROM versions v JOIN sentences s ON s.id = v.sentence_id
            JOIN labels l ON l.revision_id = v.id JOIN types t ON t.id = type_id WHERE counts_as"""
        )
    )


def progress(db: Database) -> dict[int, tuple[int, int, float]]:
    """By person: the sentences confirmed, those skipped, and when she last worked."""
    rows = db.execute(
        """SELECT person_id, sum(v.status = 'confirmed'), sum(v.status = 'skipped'), max(created_at)
        FROM versions v JOIN sentences s ON s.id = sentence_id GROUP BY 1"""
    )
    return {person: (confirmed, skipped, last) for person, confirmed, skipped, last in rows}


def unchecked_by(db: Database, person: int) -> dict[int, int]:
    """For each type, how many sentences she confirmed without looking for it."""
    rows = db.execute(
        f"""SELECT k.id, count(*) FROM versions v JOIN sentences s ON s.id = sentence_id, types k
        WHERE person_id = ? AND v.status = 'confirmed' AND k.id IN ({UNCHECKED_IN.format("v.id")})
        GROUP BY 1""",
        [person],
    )
    return dict(rows.fetchall())


def _await_second(db: Database, where: str, parameters: Sequence[int]) -> None:
    """The owner's imported labels are not dealt out again. A bulk action is nobody's opinion."""
    db.execute(
        f"""INSERT INTO awaiting_second SELECT sentence_id FROM versions
        WHERE {where} AND status = 'confirmed' AND {IS_DOUBLED.format("sentence_id")}
            AND (person_id, origin) != ({PROJECT}, 'bulk')
        GROUP BY 1 HAVING count(*) = 1 AND min(person_id) != {PROJECT}
            AND (min(person_id), min(origin)) != ({OWNER}, 'imported')""",
        parameters,
    )


def _is_shared(version: PersonsLabels) -> bool:
    is_ready_made = version.revision.origin in (Origin.BULK, Origin.IMPORTED)
    return is_ready_made and version.person in (PROJECT, OWNER) and version.status is Status.DRAFT


def unassisted(db: Database, ids: Sequence[int]) -> set[int]:
    """Those that two people label without suggestions."""
    return doubled(db, ids) if settings.get(db, "unassisted") == "on" else set()


def doubled(db: Database, ids: Sequence[int]) -> set[int]:
    """Those that two people are to label."""
    sql = f"SELECT j.value FROM json_each(?) j WHERE {IS_DOUBLED.format('j.value')}"
    return {number for (number,) in db.execute(sql, [json.dumps(ids)])}


def _predicted(db: Database, ids: Sequence[int]) -> dict[int, list[Label]]:
    rows = db.execute(
        """SELECT s.id, p.start, p.end, counts_as, score FROM all_sentences s
        CROSS JOIN predicted_spans p ON p.sentence_id = s.id AND p.run_id = s.run_id
        CROSS JOIN types t ON t.id = type_id
        WHERE s.id IN (SELECT value FROM json_each(?)) AND counts_as""",
        [json.dumps(ids)],
    )
    found = defaultdict(list)
    for number, *span in rows:
        found[number].append(Label(*span))
    return found
