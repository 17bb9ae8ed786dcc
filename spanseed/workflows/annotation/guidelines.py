"""The guidelines that people label by. No model reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from spanseed.engine.errors import SpanseedError
from spanseed.engine.text.markdown import plain
from spanseed.storage import guidelines, sentences, types
from spanseed.storage.guidelines import Guideline, Pin
from spanseed.storage.project import Project
from spanseed.storage.sentences import Label
from spanseed.storage.team import Role
from spanseed.storage.types import StoredType
from spanseed.workflows.team.actor import Actor

_CONTEXT_CHARACTERS = 120


@dataclass(frozen=True)
class Guidelines:
    types: list[StoredType]
    texts: dict[int | None, str]  # by type id, and under None the project's own
    pins: list[Pin]
    history: list[Guideline]

    @classmethod
    def of(cls, project: Project) -> Self:
        with project.reading() as db:
            return cls(
                types.all_types(db),
                guidelines.current(db),
                guidelines.pins(db),
                guidelines.history(db),
            )

    def markdown(self, level: int = 1) -> str:
        return "\n\n".join(self._blocks("#" * level)) + "\n"

    def _blocks(self, heading: str) -> Iterator[str]:
        yield f"{heading} Annotation guidelines"
        if self.history:
            last = self.history[-1]
            yield f"Version {last.version}, of {datetime.fromtimestamp(last.created_at):%Y-%m-%d}."
        yield from _paragraphs(self.texts.get(None, ""))
        for entity_type in self.types:
            yield f"{heading}# {plain(entity_type.name)}"
            yield from _paragraphs(
                f"{entity_type.description}\n{self.texts.get(entity_type.id, '')}"
            )
            for pin in (pin for pin in self.pins if pin.type_id == entity_type.id):
                kind = "Counter-example" if pin.is_counter_example else "Example"
                before, text, after = map(plain, pin[3:])
                yield f"- {kind}: {before}**{text}**{after}"


def write(project: Project, type_id: int | None, text: str, actor: Actor) -> None:
    actor.require(Role.REVIEWER)
    if len(text := text.strip()) > guidelines.MAX_LENGTH:
        raise SpanseedError(f"Guidelines can have at most {guidelines.MAX_LENGTH:,} characters.")
    with project.writing() as db:
        if text != guidelines.current(db).get(type_id, ""):
            guidelines.write(db, type_id, text, actor.name)


def pin(project: Project, sentence_id: int, span: Label, actor: Actor, *, counter: bool) -> None:
    actor.require(Role.REVIEWER)
    with project.writing() as db:
        sentence = sentences.holder(db, sentence_id, span[:2])
        if span.type_id not in types.names_by_id(db):
            raise SpanseedError("That type has been merged or deleted.")
        if sentence.reserved:
            raise SpanseedError("A check sentence cannot be an example: it must stay a fair test.")
        start, end = sentence.extent
        before = sentence.slice(max(start, span.start - _CONTEXT_CHARACTERS), span.start)
        after = sentence.slice(span.end, min(end, span.end + _CONTEXT_CHARACTERS))
        new = Pin(0, span.type_id, counter, before, sentence.slice(span.start, span.end), after)
        guidelines.pin(db, new, actor.name)


def unpin(project: Project, pin_id: int, actor: Actor) -> None:
    actor.require(Role.REVIEWER)
    with project.writing() as db:
        guidelines.unpin(db, pin_id)


def _paragraphs(text: str) -> Iterator[str]:
    return (plain(line) for line in text.splitlines() if line.strip())
