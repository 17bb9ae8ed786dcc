"""The JSON that the editor sends and receives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from spanseed.engine.records import Status, word_range
from spanseed.workflows.annotation.editor import Card, Decision
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.records import Label, Neighbour, Order, Origin, Queue, Rejection

_CONTEXT_CHARACTERS = 220

Number = Annotated[int, Field(ge=0, lt=2**63)]  # what SQLite can hold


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

    def parsed(self) -> Queue:
        return Queue(**self.model_dump())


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
        )


class ProjectRequest(BaseModel):
    project: str
    uid: str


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


def card_json(card: Card, queue: Queue) -> dict[str, Any]:
    """Words go ready-cut with their offsets, because JavaScript counts an emoji as two."""
    sentence, spans = card.shown(queue), []
    for label in sorted([*sentence.labels, *sentence.suggestions]):
        start, end = word_range(sentence.words, label.start, label.end)
        spans.append({"start": start, "end": end, "type": label.type_id, "score": label.score})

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
        "spans": spans,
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


def counts_json(overview: Overview) -> dict[str, Any]:
    sentences, confirmed = overview.tally.sentences, overview.tally.confirmed
    return {"sentences": sentences, "confirmed": confirmed, "examples": overview.examples}
