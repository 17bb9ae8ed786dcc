"""Flagging a sentence or a span with a note, and settling the flag."""

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Extent
from spanseed.storage import flags, sentences
from spanseed.storage.project import Project
from spanseed.workflows.team.actor import Actor


def flag(project: Project, sentence_id: int, place: Extent | None, note: str, actor: Actor) -> None:
    if len(note := note.strip()) > flags.MAX_NOTE_LENGTH:
        raise SpanseedError(f"A note can have at most {flags.MAX_NOTE_LENGTH:,} characters.")
    with project.writing() as db:
        sentence = sentences.holder(db, sentence_id, place)
        flags.add(
            db, sentence.document_id, place or sentence.extent, note, actor.person, actor.name
        )


def settle(project: Project, flag_id: int, actor: Actor) -> None:
    """An annotator can withdraw her own flags, and a reviewer settle anybody's."""
    with project.writing() as db:
        flags.settle(db, flag_id, actor.name, actor.flags_of)
