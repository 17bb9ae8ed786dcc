"""Strict entity precision, recall and F1, through seqeval."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import (
    Document,
    Example,
    Extent,
    Mention,
    Prediction,
    Status,
    word_range,
)
from spanseed.engine.text.tag_schemes import tag_name

_Count = TypeVar("_Count", float, Scores)


@dataclass(frozen=True)
class Score:
    """Shares from 0 to 1, and how many true entities they rest on."""

    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class ScoreReport:
    overall: Score  # the micro average
    types: dict[str, Score]


def f1_score(right: _Count, predicted: _Count, true: _Count) -> _Count:
    """The harmonic mean of precision and recall, from counts of entities or arrays of them."""
    return 2 * right / (predicted + true)


def score(
    gold: Iterable[Document], predicted: Iterable[Document], notes: Notes | None = None
) -> ScoreReport:
    """Compare two labellings of one text, however each is cut, where `gold` is confirmed."""
    gold_text, gold_entities, unconfirmed = _without_spaces(gold)
    predicted_text, predicted_entities, _ = _without_spaces(predicted)
    _check_same_text(gold_text, predicted_text)
    if unconfirmed and sum(end - start for start, end in unconfirmed) == len(gold_text):
        raise SpanseedError("nobody has confirmed any sentence of the first, so it cannot be gold")
    if notes:
        notes.add("Gold sentences that nobody confirmed, left out", len(unconfirmed))

    def scored(entities: list[Mention]) -> list[Mention]:
        return [e for e in entities if not range(*word_range(unconfirmed, e.start, e.end))]

    return _report(scored(gold_entities), scored(predicted_entities))


def score_examples(
    gold: Sequence[Example], predicted: Sequence[Prediction], *, io: bool = False
) -> ScoreReport:
    """With `io`, touching mentions of one type count as one, as in many papers."""
    sides: tuple[list[Mention], list[Mention]] = ([], [])
    start = 0
    for example, prediction in zip(gold, predicted, strict=True):
        for side, mentions in zip(sides, (example.mentions, prediction.mentions), strict=True):
            for m in mentions:
                if io and side and (side[-1].end, side[-1].label) == (start + m.start, m.label):
                    side[-1] = replace(side[-1], end=start + m.end)
                else:
                    side.append(Mention(start + m.start, start + m.end, m.label))
        start += len(example.words) + 1
    return _report(*sides)


def _report(gold_entities: list[Mention], predicted_entities: list[Mention]) -> ScoreReport:
    # seqeval brings in scikit-learn, which takes seconds.
    from seqeval.metrics import classification_report
    from seqeval.scheme import IOB2

    entities = gold_entities + predicted_entities
    if not entities:
        return ScoreReport(Score(0.0, 0.0, 0.0, 0), {})

    # seqeval mangles names with outer hyphens and confuses one called "micro avg": give it numbers.
    ids = {name: str(n) for n, name in enumerate(sorted({entity.label for entity in entities}))}
    # Entities may overlap, which one row of tags cannot hold. So each gets a sentence of one word.
    sides = set(gold_entities), set(predicted_entities)
    distinct = list(dict.fromkeys(entities))

    def as_tags(side: set[Mention]) -> list[list[str]]:
        return [[f"B-{ids[entity.label]}" if entity in side else "O"] for entity in distinct]

    rows = classification_report(
        *map(as_tags, sides),
        mode="strict",
        scheme=IOB2,
        output_dict=True,
        zero_division=0,
    )

    def score_of(key: str) -> Score:
        precision, recall, f1 = (float(rows[key][n]) for n in ("precision", "recall", "f1-score"))
        return Score(precision, recall, f1, int(rows[key]["support"]))

    return ScoreReport(score_of("micro avg"), {name: score_of(key) for name, key in ids.items()})


def _without_spaces(documents: Iterable[Document]) -> tuple[str, list[Mention], list[Extent]]:
    """All the text run together, and by place in it, the entities and unconfirmed sentences."""
    pieces: list[str] = []
    entities, unconfirmed, length = [], [], 0
    for document in documents:
        for sentence in document.sentences:
            places = [length]
            for word in document.words_of(sentence):
                pieces.append("".join(word.split()))
                length += len(pieces[-1])
                places.append(length)
            entities += [
                Mention(places[m.start], places[m.end], tag_name(m.label))
                for m in sentence.mentions
            ]
            if sentence.status is not Status.CONFIRMED:
                unconfirmed.append((places[0], length))
    return "".join(pieces), entities, unconfirmed


def _check_same_text(gold: str, predicted: str) -> None:
    if gold != predicted:
        same = next(n for n, (a, b) in enumerate(zip_longest(gold, predicted)) if a != b)
        gold_part, predicted_part = (
            f"“{text[same : same + 25]}”" if text[same:] else "nothing more"
            for text in (gold, predicted)
        )
        raise SpanseedError(
            f"the texts differ after “{gold[max(0, same - 25) : same]}”: "
            f"the first has {gold_part} and the second {predicted_part}"
        )
