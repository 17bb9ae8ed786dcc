"""Labelling or rejecting many places at once, and undoing that in one step.

A bulk action only adds. It replaces no label and confirms no sentence, so the other words in a
sentence stay unjudged.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from spanseed.engine.records import Status
from spanseed.engine.text.phrase_matcher import TermSearch, covered
from spanseed.storage import (
    bulk_actions,
    labels,
    people,
    search,
    sentences,
    settings,
    suggestion_groups,
    types,
    versions,
)
from spanseed.storage.bulk_actions import Added, BulkAction
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, Origin, Rejection, StoredSentence
from spanseed.storage.suggestion_groups import Group, Member

MOST_SHOWN = 1000
_CONTEXT_CHARACTERS = 60


@dataclass(frozen=True)
class Occurrence:
    sentence_id: int
    span: Label
    before: str
    text: str
    after: str


def occurrences(
    project: Project, terms: Sequence[str], type_id: int, within: DocumentFilter = ALL
) -> list[Occurrence]:
    """Where the terms occur unlabelled, in sentences that nobody has checked for this type."""
    phrases = TermSearch(terms)

    def found(db: Database) -> Iterator[Occurrence]:
        names, nested = types.names_by_id(db), settings.is_nested(db)
        for sentence in search.open_to(db, type_id, terms, within):
            taken = covered(sentence.mentions(() if nested else sentence.labels, names))
            for start, end in phrases.find(sentence.word_texts, taken):
                span = Label(sentence.words[start][0], sentence.words[end - 1][1], type_id)
                if _is_open(sentence, span, nested):
                    yield _in_context(Member(sentence.id, sentence.extent[0], sentence.text, span))

    with project.reading() as db:
        return list(islice(found(db), MOST_SHOWN))


def in_group(project: Project, group: Group, within: DocumentFilter = ALL) -> list[Occurrence]:
    with project.reading() as db:
        return list(map(_in_context, suggestion_groups.members(db, group, within, MOST_SHOWN)))


def apply(
    project: Project,
    shown: Iterable[Occurrence],
    *,
    accept: bool,
    title: Callable[[int], str],
    author: str,
) -> int:
    """Returns how many places changed. One that was labelled or checked meanwhile does not."""
    added = []
    with project.writing() as db:
        alive, nested = types.names_by_id(db), settings.is_nested(db)
        for sentence, places in _by_sentence(db, shown):
            spans = [
                o.span
                for o in places
                if o.span.type_id in alive and _is_open(sentence, o.span, nested)
            ]
            if not spans:
                continue
            if accept:
                drawn = (span._replace(score=None) for span in spans)
                changed = replace(sentence, labels=(*sentence.labels, *drawn))
                guessed = [span[:2] for span in spans if span.score is not None]
                labels.note_suggested(db, sentence.document_id, guessed)
            else:
                changed = replace(
                    sentence, rejections=(*sentence.rejections, *(Rejection(*s[:3]) for s in spans))
                )
            _revise(db, changed, author)
            added += [
                Added(sentence.id, *s[:3])
                if accept
                else Added(sentence.id, *s[:2], None, s.type_id)
                for s in spans
            ]
        if added:
            bulk_actions.add(db, title(len(added)), added)
    return len(added)


def latest(project: Project) -> BulkAction | None:
    """The newest action that has not been undone."""
    with project.reading() as db:
        return bulk_actions.latest(db)


def frequent_suggestions(
    project: Project, type_id: int | None, limit: int, within: DocumentFilter = ALL
) -> list[Group]:
    with project.reading() as db:
        return suggestion_groups.largest(db, type_id, within, limit)


def undo(project: Project, batch_id: int, author: str) -> int:
    """Returns how many places stay as they are, because the person has since worked there."""
    with project.writing() as db:
        added, kept = bulk_actions.withdraw(db, batch_id)
        for sentence, places in _by_sentence(db, added):
            drawn = {(p.start, p.end) for p in places if p.type_id}
            rejected = {
                Rejection(p.start, p.end, p.rejected_type_id) for p in places if not p.type_id
            }
            before = replace(
                sentence,
                labels=tuple(label for label in sentence.labels if label[:2] not in drawn),
                rejections=tuple(set(sentence.rejections) - rejected),
            )
            _revise(db, before, author)
    return kept


def _is_open(sentence: StoredSentence, span: Label, nested: bool) -> bool:
    is_barred = sentence.reserved or sentence.status is Status.DISPUTED
    return not is_barred and versions.is_open(sentence, span, nested)


def _revise(db: Database, sentence: StoredSentence, author: str) -> None:
    labels.add_revision(
        db,
        sentence.id,
        sentence.labels,
        status=Status.DRAFT if sentence.status is Status.UNSEEN else sentence.status,
        origin=Origin.BULK,
        author=author,
        rejections=sentence.rejections,
        unchecked=sentence.unchecked,
    )


_Place = TypeVar("_Place", Occurrence, Added)


def _by_sentence(
    db: Database, places: Iterable[_Place]
) -> list[tuple[StoredSentence, list[_Place]]]:
    grouped: dict[int, list[_Place]] = defaultdict(list)
    for place in places:
        grouped[place.sentence_id].append(place)
    found = sentences.by_ids(db, list(grouped))
    known = versions.of(db, list(found)) if people.are_several(db) else {}
    for number, own in known.items():  # what everybody starts from must hold nobody's own draft
        if found[number].status in (Status.DRAFT, Status.SKIPPED):
            found[number] = versions.with_version(found[number], versions.shared_draft(own))
    return [(sentence, grouped[number]) for number, sentence in found.items()]


def _in_context(member: Member) -> Occurrence:
    sentence_id, origin, text, span = member
    before, after = text[: span.start - origin], text[span.end - origin :]
    return Occurrence(
        sentence_id,
        span,
        before if len(before) <= _CONTEXT_CHARACTERS else f"…{before[-_CONTEXT_CHARACTERS:]}",
        text[span.start - origin : span.end - origin],
        after if len(after) <= _CONTEXT_CHARACTERS else f"{after[:_CONTEXT_CHARACTERS]}…",
    )
