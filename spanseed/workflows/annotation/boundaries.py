"""Joining and splitting sentences where the splitter erred. Every label comes along."""

from collections.abc import Sequence
from typing import NamedTuple

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Extent, Status
from spanseed.engine.text.tokenize import MAX_SENTENCE_WORDS
from spanseed.storage import labels, people, predictions, sentences, texts, versions
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, Origin, Revision, StoredSentence

MAX_JOINED_WORDS = 2 * MAX_SENTENCE_WORDS


class Recut(NamedTuple):
    gone: Sequence[int]  # the ids of the sentences that went
    made: Sequence[int]  # and of those that took their place
    unconfirmed: bool = False  # a confirmed sentence went into one that is not


def join(project: Project, sentence_id: int, *, with_next: bool) -> Recut:
    with project.writing() as db:
        sentence = sentences.holder(db, sentence_id)
        neighbour = sentences.neighbours(db, [sentence_id])[sentence_id][with_next]
        if neighbour is None or neighbour.document_id != sentence.document_id:
            raise SpanseedError("Only sentences of one document can be joined.")
        both = sorted([sentence, sentences.holder(db, neighbour.id)], key=lambda s: s.words)
        if both[0].reserved != both[1].reserved:
            raise SpanseedError("A check sentence can be joined only with another check sentence.")
        if Status.DISPUTED in (half.status for half in both):
            raise SpanseedError("One of the two is disputed. Adjudicate it first.")
        words = both[0].words + both[1].words
        if len(words) > MAX_JOINED_WORDS:
            raise SpanseedError(f"A sentence can have at most {MAX_JOINED_WORDS} words.")
        confirmed = sum(half.status is Status.CONFIRMED for half in both)
        return Recut([s.id for s in both], _recut(db, both, [words]), confirmed == 1)


def split(project: Project, sentence_id: int, before_word: int) -> Recut:
    with project.writing() as db:
        sentence = sentences.holder(db, sentence_id)
        if not 0 < before_word < len(sentence.words):
            raise SpanseedError("Select the word that should start the new sentence.")
        edge = sentence.words[before_word][0]
        if any(label.start < edge < label.end for _, label in _all_labels(db, [sentence])):
            raise SpanseedError("That would cut a label in two.")
        halves = [sentence.words[:before_word], sentence.words[before_word:]]
        return Recut([sentence_id], _recut(db, [sentence], halves))


def undo(project: Project, gone: Sequence[int], made: Sequence[int]) -> Recut:
    """Take back the join or split that returned these ids. The old sentences are as they were."""
    with project.writing() as db:
        new = [sentences.holder(db, number) for number in made]
        old = [found for number in gone if (found := sentences.retired(db, number))]
        if not old or len(old) < len(gone) or _words(old) != _words(new):
            raise SpanseedError("Those sentences have been joined or split again since.")
        texts.replace_sentences(db, made, gone)
        back = [sentences.holder(db, number) for number in gone]
        if _all_labels(db, back) != _all_labels(db, new):
            raise SpanseedError("The labels have changed since. Split or join the sentence anew.")
        for sentence in back:
            versions.settle(db, sentence.id)
    return Recut(made, gone)


def _words(run: Sequence[StoredSentence]) -> list[tuple[int, bool, Extent]]:
    return [(one.document_id, one.reserved, word) for one in run for word in one.words]


def _recut(db: Database, old: list[StoredSentence], runs: Sequence[Sequence[Extent]]) -> list[int]:
    known = versions.of(db, [sentence.id for sentence in old])
    newest_last = sorted((v for own in known.values() for v in own), key=lambda v: v.revision.id)
    latest = {version.person: version for version in newest_last}
    ids = texts.recut(db, old, runs)
    for _, new in sorted(sentences.by_ids(db, ids).items()):
        predictions.carry_over(db, [sentence.id for sentence in old], new)
        for last in sorted(latest.values(), key=lambda version: version.revision.id):
            parts = [version for version in newest_last if version.person == last.person]
            # A confirmed half must not vouch for the other.
            is_whole = len(parts) == len(old) and len({part.status for part in parts}) == 1
            labels.add_revision(
                db,
                new.id,
                [label for part in parts for label in part.labels if new.holds(label)],
                status=last.status if is_whole else Status.DRAFT,
                origin=Origin.ACCEPTED if last.assisted else last.revision.origin,
                author=last.revision.author,
                person=last.person,
                created_at=last.created_at,
                rejections=[r for part in parts for r in part.rejections if new.holds(r)],
                unchecked=frozenset().union(*(part.unchecked for part in parts)),
            )
    if len(old) > 1 and all(half.status is Status.CONFIRMED for half in old):
        _keep_settled(db, old, sentences.holder(db, ids[0]), newest_last[-1].revision)
    return ids


def _keep_settled(
    db: Database, halves: Sequence[StoredSentence], joined: StoredSentence, last: Revision
) -> None:
    """The halves may have been settled by different people, or one by an adjudication."""
    settled = [label for half in halves for label in half.labels]
    if joined.status is not Status.CONFIRMED or set(joined.labels) != set(settled):
        labels.add_revision(
            db,
            joined.id,
            settled,
            status=Status.CONFIRMED,
            origin=last.origin,
            author=last.author,
            unchecked=frozenset().union(*(half.unchecked for half in halves)),
        )


def _all_labels(db: Database, run: Sequence[StoredSentence]) -> set[tuple[int, Label]]:
    """Each with its person."""
    known = versions.of(db, [sentence.id for sentence in run])
    found = {(v.person, label) for own in known.values() for v in own for label in v.labels}
    if people.are_several(db) and all(one.status is Status.CONFIRMED for one in run):
        found |= {(people.PROJECT, label) for one in run for label in one.labels}
    return found
