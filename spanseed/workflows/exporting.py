"""Taking labels out of a project."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from spanseed.engine.records import Document, Sentence, Span, Status
from spanseed.storage import labels, predictions, sentences, texts, types
from spanseed.storage.project import Project
from spanseed.storage.sentences import StoredSentence


@dataclass(frozen=True)
class Totals:
    confirmed: int
    unreviewed: int
    labels: Counter[int]  # by type id


def totals(project: Project, *, with_predictions: bool = False, min_score: float = 0.0) -> Totals:
    """What `documents` would give."""
    with project.reading() as db:
        confirmed, counts = sentences.tally(db).confirmed, labels.confirmed_by_type(db)
        if not with_predictions:
            return Totals(confirmed, 0, counts)
        unreviewed, guesses = predictions.unreviewed(db, min_score)
    return Totals(confirmed, unreviewed, counts + guesses)


def documents(
    project: Project, *, with_predictions: bool = False, min_score: float = 0.0
) -> Iterator[Document]:
    """The confirmed sentences, and on request those that only a model has read.

    A document comes whole if all its sentences do, and otherwise as excerpts: left in without
    labels, the other sentences would pass for text that holds no entities.
    """

    def wanted(sentence: StoredSentence) -> bool:
        predicted = with_predictions and sentence.confidence is not None
        return predicted or sentence.status is Status.CONFIRMED

    def thinned(sentence: StoredSentence) -> StoredSentence:
        guesses = () if sentence.status is Status.CONFIRMED else sentence.suggestions
        return replace(
            sentence, suggestions=tuple(g for g in guesses if (g.score or 0) >= min_score)
        )

    with project.reading() as db:
        names = types.names_by_id(db)
        for document, found in texts.documents(db, with_predictions=with_predictions):
            stored = list(map(thinned, found))
            if all(map(wanted, stored)):
                yield replace(document, sentences=tuple(_sentence(s, names, 0) for s in stored))
            else:
                stretches = (list(run) for keep, run in groupby(stored, key=wanted) if keep)
                yield from (_excerpt(document, stretch, names) for stretch in stretches)


def _excerpt(
    document: Document, stretch: list[StoredSentence], names: Mapping[int, str]
) -> Document:
    start, end = stretch[0].words[0][0], stretch[-1].words[-1][1]
    place = {"source": document.source, "document": stretch[0].document_id, "start": start}
    return replace(
        document,
        text=document.text[start:end],
        sentences=tuple(_sentence(sentence, names, start) for sentence in stretch),
        columns={**document.columns, "excerpt_of": place},
    )


def _sentence(stored: StoredSentence, names: Mapping[int, str], origin: int) -> Sentence:
    spans = (
        Span(label.start - origin, label.end - origin, names[label.type_id], label.score)
        for label in sorted(stored.labels + stored.suggestions)
    )
    return Sentence(
        tuple((start - origin, end - origin) for start, end in stored.words),
        tuple(spans),
        Status.CONFIRMED if stored.status is Status.CONFIRMED else Status.PREDICTED,
    )
