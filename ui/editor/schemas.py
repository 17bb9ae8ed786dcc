"""The JSON that the editor sends and receives."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from spanseed.engine.records import Status, outer_first, word_range
from spanseed.workflows.annotation.cards import Card
from spanseed.workflows.annotation.editor import Decision
from spanseed.workflows.annotation.guidelines import Guidelines
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import (
    DocumentFilter,
    Flag,
    Label,
    Neighbour,
    Order,
    Origin,
    Queue,
    Rejection,
)

_CONTEXT_CHARACTERS = 220

Number = Annotated[int, Field(ge=0, lt=2**63)]  # what SQLite can hold


class FilterFields(BaseModel):
    source_ids: tuple[Number, ...] = ()
    added_from: float | None = None
    added_before: float | None = None
    column: str | None = None
    value: str = ""
    document_id: Number | None = None


class QueueFields(BaseModel):
    statuses: list[Status]
    order: Order
    search: str
    predicted: bool
    type_ids: list[Number]
    confidence: tuple[float, float]
    unchecked_for: Number | None
    check_set: bool
    ids: list[Number]
    flagged: bool = False
    documents: FilterFields = FilterFields()
    settled: bool = False

    def parsed(self) -> Queue:
        documents = DocumentFilter(**self.documents.model_dump())
        return Queue(**self.model_dump(exclude={"documents"}), documents=documents)


class DecisionFields(BaseModel):
    """Browsers keep these in their storage, so every released form must stay valid."""

    id: str
    sentence: Number
    labels: list[tuple[Number, Number, Number]]
    status: Literal["draft", "skipped", "confirmed"]
    origin: Origin
    rejections: list[tuple[Number, Number] | tuple[Number, Number, Number]] = []
    follows: str | None = None
    checked: list[Number] | None = None
    suggested: list[tuple[Number, Number]] = []
    settles: bool = False

    def parsed(self) -> Decision:
        return Decision(
            self.id,
            self.sentence,
            [Label(*label) for label in self.labels],
            Status(self.status),
            self.origin,
            [Rejection(*rejection) for rejection in self.rejections],
            self.follows,
            self.checked,
            self.suggested,
            self.settles,
        )


class ProjectRequest(BaseModel):
    project: str
    uid: str
    person: Number | None = None  # for whom the page was drawn


class DecisionsRequest(ProjectRequest):
    decisions: list[DecisionFields]


class CardsRequest(ProjectRequest):
    """Asks for `ids`, for a document, or for the queue `before` or `after` a sentence."""

    queue: QueueFields
    held: list[Number] = []  # the sentences that the editor has shown already
    ids: list[Number] | None = None
    document_of: Number | None = Field(None, alias="documentOf")
    before: Number | None = None
    after: Number | None = None
    few: bool = False


class Replacement(BaseModel):
    gone: list[Number]
    made: list[Number]


class RecutRequest(ProjectRequest):
    """Splits the sentence before a `word`, takes back an earlier recut, or else joins."""

    queue: QueueFields
    sentence: Number
    word: Number | None = None
    undo: Replacement | None = None
    with_next: bool = Field(True, alias="withNext")


class FlagRequest(ProjectRequest):
    """Flags the sentence or a `place` in it, unless it names a flag to `settle`."""

    sentence: Number
    place: tuple[Number, Number] | None = None
    note: str = ""
    settle: Number | None = None


class GuidelinesRequest(ProjectRequest):
    """Asks for the guidelines, perhaps after pinning a `span` or taking a pin away."""

    sentence: Number = 0
    span: tuple[Number, Number, Number] | None = None
    counter: bool = False
    unpin: Number | None = None


class ConceptRequest(ProjectRequest):
    """Searches the vocabulary for a span, or with `choose`, links it to `concept`."""

    sentence: Number
    span: tuple[Number, Number, Number]
    typed: str = Field("", max_length=200)
    choose: bool = False
    concept: Number | None = None


def card_json(card: Card, queue: Queue) -> dict[str, Any]:
    """Words go ready-cut with their offsets, because JavaScript counts an emoji as two."""
    sentence = card.shown(queue)

    def spans(labels: Iterable[Label]) -> list[dict[str, Any]]:
        return [
            {"start": start, "end": end, "type": label.type_id, "score": label.score}
            for label in sorted(labels, key=outer_first)
            for start, end in [word_range(sentence.words, label.start, label.end)]
        ]

    def flag_json(flag: Flag) -> dict[str, Any]:
        words = (
            ""
            if (flag.start, flag.end) == sentence.extent
            else sentence.slice(flag.start, flag.end)
        )
        return {"id": flag.id, "words": words, "note": flag.note, "author": flag.author}

    def context(neighbour: Neighbour | None, *, before: bool) -> dict[str, Any] | None:
        if neighbour is None:
            return None
        text = neighbour.text
        if len(text) > _CONTEXT_CHARACTERS:
            text = f"…{text[-_CONTEXT_CHARACTERS:]}" if before else f"{text[:_CONTEXT_CHARACTERS]}…"
        same = neighbour.document_id == sentence.document_id
        return {"id": neighbour.id, "text": text, "sameDocument": same}

    return {
        "id": sentence.id,
        "words": sentence.word_texts,
        "offsets": sentence.words,
        "spans": spans([*sentence.labels, *sentence.suggestions]),
        "document": {"id": sentence.document_id, "title": card.title},
        "flags": list(map(flag_json, card.flags)),
        "versions": [{"name": name, "spans": spans(labels)} for name, labels in card.versions],
        "taken": card.taken,
        "status": sentence.status,
        "author": sentence.revision and sentence.revision.author,
        "follows": sentence.revision and sentence.revision.token,
        "rejections": sentence.rejections,
        "confidence": sentence.confidence,
        "reserved": sentence.reserved,
        "unchecked": sorted(sentence.unchecked),
        "before": context(card.before, before=True),
        "after": context(card.after, before=False),
    }


def counts_json(overview: Overview, *, for_reviewer: bool = False) -> dict[str, Any]:
    # Without the disputed, the count would fall and tell a blind annotator that she disagreed.
    confirmed = overview.tally.confirmed + overview.tally.disputed
    return {
        "sentences": overview.tally.sentences,
        "confirmed": confirmed,
        "disputed": overview.tally.disputed if for_reviewer else None,
        "examples": overview.examples,
    }


def guidelines_json(guidelines: Guidelines) -> dict[str, Any]:
    sections = [
        {
            "type": one.id,
            "text": guidelines.texts.get(one.id, ""),
            "pins": [pin._asdict() for pin in guidelines.pins if pin.type_id == one.id],
        }
        for one in guidelines.types
    ]
    return {"text": guidelines.texts.get(None, ""), "sections": sections}
