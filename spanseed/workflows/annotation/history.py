"""Seeing a sentence's history, and going back to a version in it."""

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Span, Status, flatten, overlap
from spanseed.storage import history, labels, sentences, settings
from spanseed.storage.history import Version
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Origin, StoredSentence
from spanseed.workflows.annotation.cards import as_seen
from spanseed.workflows.team.actor import ALONE, Actor


def versions(
    project: Project, sentence_id: int, actor: Actor = ALONE, *, settled: bool = False
) -> tuple[StoredSentence, list[Version]]:
    """For a sentence that was joined or split, the one that took its place.

    One of several people sees only her own, unless she asks for the `settled` labels.
    """
    with project.reading() as db:
        viewer = actor.viewer(db, settled=settled)
        sentence = _sentence(db, sentence_id, viewer)
        return sentence, history.of(db, sentence, viewer)


def restore(
    project: Project, sentence_id: int, version: Version, actor: Actor, *, settled: bool = False
) -> None:
    """As a new revision, so that this too can be taken back.

    A version from before a join replaces only its own part, and cannot confirm the other.
    """
    part = Span(*version.extent, "")
    with project.writing() as db:
        viewer = actor.viewer(db, settled=settled)
        sentence = _sentence(db, sentence_id, viewer)
        outside = [span for span in sentence.labels if not overlap(span, part)]
        rejected = [r for r in sentence.rejections if not overlap(r, part)]
        drawn = [*outside, *filter(sentence.holds, version.labels)]
        labels.add_revision(
            db,
            sentence.id,
            drawn if settings.is_nested(db) else flatten(drawn)[0],
            status=version.status if version.extent == sentence.extent else Status.DRAFT,
            origin=Origin.DRAWN,
            author=actor.name,
            person=viewer,
            rejections=[*rejected, *filter(sentence.holds, version.rejections)],
            unchecked=labels.unchecked_in(db, version.id),
        )


def _sentence(db: Database, sentence_id: int, viewer: int | None) -> StoredSentence:
    if found := sentences.successor(db, sentence_id):
        return found if viewer is None else as_seen(db, [found], viewer)[0]
    raise SpanseedError("That sentence has been removed from the project.")
