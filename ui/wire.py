"""Records as the editor's JavaScript sends and receives them."""

from typing import Any

from spanseed.engine.records import Status, word_range
from spanseed.storage import labels, sentences
from spanseed.storage.project import Project
from spanseed.storage.queues import Order, Queue
from spanseed.storage.sentences import Label, Neighbour, Origin
from spanseed.workflows.labelling import Card, Decision

_CONTEXT_CHARACTERS = 220
_DECIDED = {status.value: status for status in (Status.DRAFT, Status.SKIPPED, Status.CONFIRMED)}


def from_card(card: Card, queue: Queue) -> dict[str, Any]:
    """Words go ready-cut with their offsets, because JavaScript counts an emoji as two."""
    sentence = card.sentence
    # The check set's labels must owe nothing to a model.
    guesses = () if sentence.reserved else sentence.suggestions
    wanted = (guess for guess in guesses if queue.unchecked_for in (None, guess.type_id))
    spans = []
    for label in sorted([*sentence.labels, *wanted]):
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
        "confidence": None if sentence.reserved else sentence.confidence,
        "reserved": sentence.reserved,
        "unchecked": sorted(sentence.unchecked),
        "before": context(card.before, before=True),
        "after": context(card.after, before=False),
    }


def counts(project: Project) -> dict[str, Any]:
    with project.reading() as db:
        tally = sentences.tally(db)
        examples = labels.examples_by_type(db)
    return {"sentences": tally.sentences, "confirmed": tally.confirmed, "examples": examples}


def to_queue(fields: dict[str, Any]) -> Queue:
    return Queue(
        statuses=[Status(status) for status in fields["statuses"]],
        order=Order(fields["order"]),
        search=str(fields["search"]),
        predicted=bool(fields["predicted"]),
        type_ids=[int(type_id) for type_id in fields["type_ids"]],
        confidence=[float(bound) for bound in fields["confidence"]],
        unchecked_for=fields["unchecked_for"] and int(fields["unchecked_for"]),
        check_set=bool(fields["check_set"]),
        ids=[int(number) for number in fields["ids"]],
    )


def to_decision(fields: dict[str, Any]) -> Decision:
    return Decision(
        str(fields["id"]),
        int(fields["sentence"]),
        [Label(int(start), int(end), int(type_id)) for start, end, type_id in fields["labels"]],
        _DECIDED[fields["status"]],
        Origin(fields["origin"]),
        [(int(start), int(end)) for start, end in fields.get("rejections", ())],
        fields.get("follows"),
        [int(type_id) for type_id in fields["checked"]] if "checked" in fields else None,
    )
