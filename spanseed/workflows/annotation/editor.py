"""What the editor asks for, and what it decides."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from spanseed.engine.records import Status, first_clash
from spanseed.storage import cache, jobs, labels, predictions, queues, runs, sentences, types
from spanseed.storage.project import Database, Project
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Label, Neighbour, Origin, Rejection, StoredSentence
from spanseed.workflows import live

# With this many examples of each type, adapting is worth its time.
EXAMPLES_WANTED = 5
PAGE_SIZE = 250
# Below this score, a suggestion is likelier to cost a deletion than to save drawing a label.
_LOWEST_SHOWN_SCORE = 0.3


@dataclass(frozen=True)
class Card:
    """A sentence with its neighbours."""

    sentence: StoredSentence
    before: Neighbour | None
    after: Neighbour | None

    def shown(self, queue: Queue) -> StoredSentence:
        """The sentence with the suggestions that a person may see in this queue."""
        sentence = self.sentence
        if sentence.reserved:  # the check set's labels must owe nothing to a model
            return replace(sentence, suggestions=(), confidence=None)
        wanted = (s for s in sentence.suggestions if queue.unchecked_for in (None, s.type_id))
        return replace(sentence, suggestions=tuple(filter(is_worth_showing, wanted)))


@dataclass(frozen=True)
class Decision:
    id: str
    sentence_id: int
    labels: Sequence[Label]
    status: Status
    origin: Origin
    rejections: Sequence[Rejection] = ()
    follows: str | None = None  # the token of the last revision that the editor knew of
    checked: Collection[int] | None = None  # the types that the person looked for, if not all


class Saved(NamedTuple):
    refused: list[Decision]  # their sentence is gone, or their labels do not fit it
    conflicted: list[int]  # the sentences that had been changed elsewhere; both versions are kept


class News(NamedTuple):
    stamp: str  # differs when the suggestions may
    changes: str  # differs when the labels or the sentences do
    activity: str
    problem: str


def is_worth_showing(suggestion: Label) -> bool:
    return (suggestion.score or 0.0) >= _LOWEST_SHOWN_SCORE


def next_cards(
    project: Project, queue: Queue, after: int | None, held: Sequence[int], limit: int = PAGE_SIZE
) -> list[Card]:
    """With no `after`, from where the person stopped. A review starts at its first sentence."""
    ranking = cache.read_note(project, "ranking", [])
    with project.reading() as db:
        if after is None:
            resumes = Status.CONFIRMED not in queue.statuses and not queue.predicted
            after = labels.last_worked_on(db) if resumes else 0
        found = queues.following(db, queue, after, held, limit, ranking)
        cards = _cards(db, found)
    live.expect(project, [*held[-1:], *(sentence.id for sentence in found)])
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


def news(project: Project) -> News:
    """What an open editor asks all the time. Asking keeps the live worker awake."""
    state = live.keep_awake(project)
    with project.reading() as db:
        job, revision = jobs.latest(db), labels.last_revision(db)
        size = sentences.tally(db).sentences
    tagged = job.done if job and job.kind is jobs.Kind.TAG else 0
    suggestions = f"{state.published} {tagged} {job and job.state}"
    return News(suggestions, f"{revision} {size}", state.activity, state.problem)


def has_suggestions(project: Project) -> bool:
    """Whether there are any to review, or soon will be."""
    with project.reading() as db:
        stored = runs.current(db) is not None or predictions.any_stored(db)
        is_taught = live.is_on(project) and bool(labels.examples_by_type(db))
    return stored or is_taught or live.reads_descriptions(project)


def save(project: Project, decisions: Sequence[Decision], author: str) -> Saved:
    """Save in order. Sending twice does no harm, and gets the same answer."""
    with project.writing() as db:
        new = (decision for decision in decisions if not labels.is_saved(db, decision.id))
        refused = [decision for decision in new if not _add(db, decision, author)]
        return Saved(refused, labels.conflicted_sentences(db, (d.id for d in decisions)))


def _add(db: Database, decision: Decision, author: str) -> bool:
    current = sentences.by_ids(db, [decision.sentence_id]).get(decision.sentence_id)
    sentence = current or sentences.retired(db, decision.sentence_id)
    if not sentence or not _fit(db, decision.labels, sentence):
        return False
    conflicted = not current or bool(
        sentence.revision and sentence.revision.token != decision.follows
    )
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
        conflicted=conflicted,
        prevails=bool(current) and not (conflicted and undoes),
    )
    return True


def _fit(db: Database, drawn: Sequence[Label], sentence: StoredSentence) -> bool:
    starts, ends = map(set, zip(*sentence.words, strict=True))
    return not first_clash(drawn) and all(
        label.start in starts
        and label.end in ends
        and label.start < label.end
        and labels.is_known_type(db, label.type_id)
        for label in drawn
    )


def _cards(db: Database, found: list[StoredSentence]) -> list[Card]:
    near = sentences.neighbours(db, [sentence.id for sentence in found])
    return [Card(sentence, *near[sentence.id]) for sentence in found]
