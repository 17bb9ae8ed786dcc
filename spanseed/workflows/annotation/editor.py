"""What the editor asks for, and what it decides."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from spanseed.engine.records import MAX_DEPTH, Extent, Status, depth_of
from spanseed.storage import (
    cache,
    jobs,
    labels,
    leases,
    predictions,
    queues,
    runs,
    sentences,
    settings,
    texts,
    types,
)
from spanseed.storage.project import Database, Project
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Label, Origin, Rejection, StoredSentence
from spanseed.storage.team import Role
from spanseed.workflows import live
from spanseed.workflows.annotation import cards
from spanseed.workflows.annotation.cards import Card
from spanseed.workflows.team.actor import ALONE, Actor

# With this many examples of each type, adapting is worth its time.
EXAMPLES_WANTED = 5
PAGE_SIZE = 250
# On a team server: enough for the next sentence to show at once, and few enough to hold up nobody.
DEALT = 5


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
    suggested: Sequence[Extent] = ()  # the labels that began as suggestions
    settles: bool = False  # it is an adjudication, and not the person's own labels


class Saved(NamedTuple):
    refused: list[Decision]  # their sentence is gone, or their labels do not fit it
    conflicted: list[int]  # the sentences that had been changed elsewhere; both versions are kept


class News(NamedTuple):
    stamp: str  # differs when the suggestions may
    changes: str  # differs when the labels or the sentences do
    activity: str
    problem: str


class DocumentPart(NamedTuple):
    cards: list[Card]
    gaps: list[str]  # the white space before each sentence


def next_cards(
    project: Project,
    queue: Queue,
    after: int | None,
    held: Sequence[int],
    limit: int = PAGE_SIZE,
    actor: Actor = ALONE,
) -> list[Card]:
    """With no `after`, from where the person stopped. A review starts at its first sentence."""
    ranking = cache.read_note(project, "ranking", [])
    with project.reading() as db:
        viewer = actor.viewer(db, settled=queue.settled)
        deals = viewer is not None and actor.on_team_server and queue.is_to_do
        if after is None:
            resumes = not (Status.CONFIRMED in queue.statuses or queue.predicted or queue.settled)
            after = labels.last_worked_on(db) if resumes else 0
        following = partial(
            queues.following,
            queue=queue,
            place=after,
            held=held,
            limit=min(limit, DEALT) if deals else limit,
            ranking=ranking,
            person=viewer,
        )
        found = following(db)
        is_new = deals and not leases.held_by(db, actor.person).issuperset(s.id for s in found)
        shown = [] if is_new else cards.cards_of(db, found, actor, settled=queue.settled)
        others = leases.all_held(db)
    if is_new:
        with project.writing() as db:  # chosen again, as somebody else may have been quicker
            leases.grant(db, actor.person, ids := [sentence.id for sentence in following(db)])
        shown = cards_of(project, ids, actor)
    live.expect(project, [*held[-1:], *(card.sentence.id for card in shown), *others])
    return shown


def earlier_cards(
    project: Project, queue: Queue, before: int | None, held: Sequence[int], actor: Actor = ALONE
) -> list[Card]:
    """Going back leads to what was decided, which by then has left the to-do queue."""
    if Status.UNSEEN in queue.statuses:
        queue = replace(queue, statuses=queues.ANY_STATUS)
    with project.reading() as db:
        viewer = actor.viewer(db, settled=queue.settled)
        found = queues.preceding(db, queue, before, held, PAGE_SIZE, viewer)
        return cards.cards_of(db, found, actor, settled=queue.settled)


def cards_of(
    project: Project, ids: Sequence[int], actor: Actor = ALONE, *, settled: bool = False
) -> list[Card]:
    with project.reading() as db:
        found = sentences.by_ids(db, ids)
        in_order = [found[number] for number in ids if number in found]
        return cards.cards_of(db, in_order, actor, settled=settled)


def document_part(
    project: Project, sentence_id: int, actor: Actor = ALONE, *, settled: bool = False
) -> DocumentPart:
    """On a team server, this deals her those of its sentences that are free."""
    deals = actor.on_team_server and not settled
    with project.writing() if deals else project.reading() as db:
        if not (found := sentences.document_part(db, sentence_id, PAGE_SIZE)):
            return DocumentPart([], [])
        if deals:
            leases.grant(db, actor.person, queues.open_to(db, [s.id for s in found], actor.person))
        text = texts.bare_document(db, found[0].document_id).text
        ends = [len(text[: found[0].extent[0]].rstrip()), *(s.extent[1] for s in found)]
        gaps = [text[end : s.extent[0]] for end, s in zip(ends, found, strict=False)]
        return DocumentPart(cards.cards_of(db, found, actor, settled=settled), gaps)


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


def save(project: Project, decisions: Sequence[Decision], actor: Actor) -> Saved:
    """Save in order. Sending twice does no harm, and gets the same answer."""
    with project.writing() as db:
        new = (decision for decision in decisions if not labels.is_saved(db, decision.id))
        refused = [decision for decision in new if not _add(db, decision, actor)]
        if actor.on_team_server:
            finished = [d.sentence_id for d in decisions if d.status is not Status.DRAFT]
            leases.renew(db, actor.person, finished)
        return Saved(refused, labels.conflicted_sentences(db, (d.id for d in decisions)))


def _add(db: Database, decision: Decision, actor: Actor) -> bool:
    # An adjudication that was on its way when she stopped being a reviewer becomes her own labels.
    viewer = actor.viewer(db, settled=decision.settles and actor.may(Role.REVIEWER))
    current = sentences.by_ids(db, [decision.sentence_id]).get(decision.sentence_id)
    stored = current or sentences.retired(db, decision.sentence_id)
    if not stored or not _fit(db, decision.labels, stored):
        return False
    (sentence,) = cards.as_seen(db, [stored], viewer)
    conflicted = not current or bool(
        sentence.revision and sentence.revision.token != decision.follows
    )
    # A skip or a draft from a tab that never saw a confirmation must not undo it.
    undoes = sentence.status is Status.CONFIRMED and decision.status is not Status.CONFIRMED
    alive = types.names_by_id(db).keys()
    # Labels that everybody starts from inflate agreement, as a model's suggestions do.
    is_prepared = sentence.status is Status.UNSEEN and sentence.labels
    labels.add_revision(
        db,
        sentence.id,
        decision.labels,
        status=decision.status,
        origin=Origin.ACCEPTED if is_prepared else decision.origin,
        author=actor.name,
        person=viewer,
        decision=decision.id,
        rejections=decision.rejections,
        unchecked=() if decision.checked is None else alive - set(decision.checked),
        conflicted=conflicted,
        prevails=bool(current) and not (conflicted and undoes),
    )
    drawn = {label[:2] for label in decision.labels}
    labels.note_suggested(db, sentence.document_id, drawn.intersection(decision.suggested))
    return True


def _fit(db: Database, drawn: Sequence[Label], sentence: StoredSentence) -> bool:
    starts, ends = map(set, zip(*sentence.words, strict=True))
    return depth_of(drawn) <= (MAX_DEPTH if settings.is_nested(db) else 1) and all(
        label.start in starts
        and label.end in ends
        and label.start < label.end
        and labels.is_known_type(db, label.type_id)
        for label in drawn
    )
