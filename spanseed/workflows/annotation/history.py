"""Seeing a sentence's history, and going back to a version in it."""

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Span, Status, overlap
from spanseed.storage import history, labels, sentences
from spanseed.storage.history import Version
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Origin, StoredSentence


def versions(project: Project, sentence_id: int) -> tuple[StoredSentence, list[Version]]:
    """For a sentence that was joined or split, the one that took its place."""
    with project.reading() as db:
        sentence = _sentence(db, sentence_id)
        return sentence, history.of(db, sentence)


def restore(project: Project, sentence_id: int, version: Version, author: str) -> None:
    """As a new revision, so that this too can be taken back.

    A version from before a join replaces only its own part, and cannot confirm the other.
    """
    part = Span(*version.extent, "")
    with project.writing() as db:
        sentence = _sentence(db, sentence_id)
        outside = [span for span in sentence.labels if not overlap(span, part)]
        rejected = [r for r in sentence.rejections if not overlap(r, part)]
        labels.add_revision(
            db,
            sentence.id,
            [*outside, *filter(sentence.holds, version.labels)],
            status=version.status if version.extent == sentence.extent else Status.DRAFT,
            origin=Origin.DRAWN,
            author=author,
            rejections=[*rejected, *filter(sentence.holds, version.rejections)],
            unchecked=labels.unchecked_in(db, version.id),
        )


def _sentence(db: Database, sentence_id: int) -> StoredSentence:
    if found := sentences.successor(db, sentence_id):
        return found
    raise SpanseedError("That sentence has been removed from the project.")
