"""A sentence as the editor shows it to one person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from spanseed.engine.records import Status
from spanseed.storage import documents, flags, people, queues, sentences, versions
from spanseed.storage.flags import Flag
from spanseed.storage.project import Database
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Label, Neighbour, StoredSentence
from spanseed.workflows.annotation.document_memory import DocumentMemory
from spanseed.workflows.team.actor import Actor

# Below this score, a suggestion is likelier to cost a deletion than to save drawing a label.
_LOWEST_SHOWN_SCORE = 0.3


@dataclass(frozen=True)
class Card:
    sentence: StoredSentence
    before: Neighbour | None
    after: Neighbour | None
    title: str  # of its document
    flags: Sequence[Flag]
    versions: Sequence[tuple[str, Sequence[Label]]]  # each person's name and labels, to adjudicate
    taken: bool  # it is not hers to do: somebody else has it, or has done it

    def shown(self, queue: Queue) -> StoredSentence:
        """The sentence with the suggestions that a person may see in this queue."""
        sentence = self.sentence
        if sentence.reserved:  # the check set's labels must owe nothing to a model
            return replace(sentence, suggestions=(), confidence=None)
        wanted = (s for s in sentence.suggestions if queue.unchecked_for in (None, s.type_id))
        return replace(sentence, suggestions=tuple(filter(is_worth_showing, wanted)))


def is_worth_showing(suggestion: Label) -> bool:
    return (suggestion.score or 0.0) >= _LOWEST_SHOWN_SCORE


def cards_of(
    db: Database, found: Sequence[StoredSentence], actor: Actor, *, settled: bool
) -> list[Card]:
    ids, viewer = [sentence.id for sentence in found], actor.viewer(db, settled=settled)
    near, names = sentences.neighbours(db, ids), people.names(db) | {people.PROJECT: "Adjudicated"}
    titles = documents.titles(db, list({sentence.document_id for sentence in found}))
    flagged = flags.open_in(db, ids, actor.flags_of)
    hers = set(ids) if viewer is None else queues.open_to(db, ids, viewer)
    others = versions.of(db, ids if settled else [])
    bare = set(ids) if settled else versions.unassisted(db, ids)

    @cache
    def memory_of(document_id: int) -> DocumentMemory:
        return DocumentMemory(db, document_id, actor.person)

    def card(sentence: StoredSentence) -> Card:
        if sentence.id not in bare:
            sentence = memory_of(sentence.document_id).applied_to(sentence)
        before, after = near[sentence.id]
        confirmed = [own for own in others[sentence.id] if own.status is Status.CONFIRMED]
        return Card(
            sentence,
            before,
            after,
            titles[sentence.document_id],
            flagged[sentence.id],
            [(names[own.person], own.labels) for own in confirmed if len(confirmed) > 1],
            taken=sentence.id not in hers and sentence.status is Status.UNSEEN,
        )

    return list(map(card, as_seen(db, found, viewer)))


def as_seen(
    db: Database, found: Sequence[StoredSentence], viewer: int | None
) -> Sequence[StoredSentence]:
    if viewer is not None:
        return versions.seen_by(db, found, viewer)
    if not people.are_several(db):
        return found
    known = versions.of(db, [sentence.id for sentence in found])
    return [_for_adjudication(sentence, known[sentence.id]) for sentence in found]


def _for_adjudication(
    sentence: StoredSentence, known: list[versions.PersonsLabels]
) -> StoredSentence:
    """A dispute starts from the labels that all agree on, or from where the reviewer left off."""
    if not known:
        return sentence
    sentence = replace(sentence, revision=known[-1].revision)  # so that any change is noticed
    if sentence.status is not Status.DISPUTED:
        return sentence
    shared = set.intersection(*(set(own.labels) for own in known if own.status is Status.CONFIRMED))
    drawn = known[-1].labels if known[-1].person == people.PROJECT else tuple(sorted(shared))
    return replace(sentence, labels=drawn, suggestions=(), confidence=None)
