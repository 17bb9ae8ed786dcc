"""What the editor asks for, and what it decides."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from spanseed.engine.records import Extent, Status
from spanseed.storage import cache, labels, queues, sentences, types
from spanseed.storage.project import Database, Project
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Label, Neighbour, Origin, StoredSentence
from spanseed.workflows import live

# With fewer examples of a type than this, suggestions for it are seldom worth reviewing.
EXAMPLES_WANTED = 5
PAGE_SIZE = 250


@dataclass(frozen=True)
class Card:
    """A sentence with its neighbours."""

    sentence: StoredSentence
    before: Neighbour | None
    after: Neighbour | None


@dataclass(frozen=True)
class Decision:
    id: str
    sentence_id: int
    labels: Sequence[Label]
    status: Status
    origin: Origin
    rejections: Sequence[Extent] = ()
    follows: str | None = None  # the token of the last revision that the editor knew of
    checked: Collection[int] | None = None  # the types that the person looked for, if not all


class Saved(NamedTuple):
    refused: list[Decision]  # their sentence is gone, or their labels do not fit it
    crossed: list[int]  # the sentences that had been changed elsewhere; both versions are kept


def next_cards(
    project: Project, queue: Queue, after: int | None, held: Sequence[int], limit: int = PAGE_SIZE
) -> list[Card]:
    """With no `after`, from where the person stopped."""
    ranking = cache.read_note(project, "ranking", [])
    with project.reading() as db:
        if after is None:
            after = labels.last_worked_on(db) if Status.CONFIRMED not in queue.statuses else 0
        found = queues.following(db, queue, after, held, limit, ranking)
        cards = _cards(db, found)
    live.expect(project, [sentence.id for sentence in found])
    return cards


def earlier_cards(
    project: Project, queue: Queue, before: int | None, held: Sequence[int]
) -> list[Card]:
    """Going back leads to what was decided, which by then has left the to-do queue."""
    if Status.UNSEEN in queue.statuses:
        queue = replace(queue, statuses=queues.ANY_STATUS)
    with project.reading() as db:
        return _cards(db, queues.preceding(db, queue, before, held, PAGE_SIZE))


def cards_of(project: Project, ids: Sequence[int]) -> list[Card]:
    with project.reading() as db:
        found = sentences.by_ids(db, ids)
        return _cards(db, [found[number] for number in ids if number in found])


def document_cards(project: Project, sentence_id: int) -> list[Card]:
    with project.reading() as db:
        return _cards(db, sentences.document_part(db, sentence_id, PAGE_SIZE))


def save(project: Project, decisions: Sequence[Decision], author: str) -> Saved:
    """Save in order. Sending twice does no harm, and gets the same answer."""
    with project.writing() as db:
        new = (decision for decision in decisions if not labels.is_saved(db, decision.id))
        refused = [decision for decision in new if not _add(db, decision, author)]
        return Saved(refused, labels.crossed_sentences(db, (d.id for d in decisions)))


def _add(db: Database, decision: Decision, author: str) -> bool:
    current = sentences.by_ids(db, [decision.sentence_id]).get(decision.sentence_id)
    sentence = current or sentences.retired(db, decision.sentence_id)
    if not sentence or not _fit(db, decision.labels, sentence):
        return False
    crossed = not current or bool(sentence.revision and sentence.revision.token != decision.follows)
    # A skip or a draft from a tab that never saw a confirmation must not undo it.
    undoes = sentence.status is Status.CONFIRMED and decision.status is not Status.CONFIRMED
    alive = types.names_by_id(db).keys()
    labels.add_revision(
        db,
        sentence.id,
        decision.labels,
        status=decision.status,
        origin=decision.origin,
        author=author,
        decision=decision.id,
        rejections=decision.rejections,
        unchecked=() if decision.checked is None else alive - set(decision.checked),
        crossed=crossed,
        prevails=bool(current) and not (crossed and undoes),
    )
    return True


def _fit(db: Database, drawn: Iterable[Label], sentence: StoredSentence) -> bool:
    starts, ends = map(set, zip(*sentence.words, strict=True))
    ordered = sorted(drawn)
    return all(left.end <= right.start for left, right in pairwise(ordered)) and all(
        label.start in starts
        and label.end in ends
        and label.start < label.end
        and labels.is_known_type(db, label.type_id)
        for label in ordered
    )


def _cards(db: Database, found: list[StoredSentence]) -> list[Card]:
    near = sentences.neighbours(db, [sentence.id for sentence in found])
    return [Card(sentence, *near[sentence.id]) for sentence in found]
