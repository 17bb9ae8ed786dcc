"""Taking labels out of a project."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from spanseed.engine.errors import InputError
from spanseed.engine.formats import writing
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span, Status
from spanseed.engine.sampling import splits
from spanseed.storage import labels, predictions, sentences, texts, types
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import StoredSentence
from spanseed.storage.texts import Scope


@dataclass(frozen=True, kw_only=True)
class Choice:
    scope: Scope = Scope.CONFIRMED
    min_score: float = 0.0
    format: str | None = None  # None: by the file's ending
    shares: Sequence[float] | None = None  # of train, dev and test
    seed: int = 0


@dataclass
class Totals:
    confirmed: int = 0
    unreviewed: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    estimated: bool = False  # the suggestions among the labels were counted in a sample


def expected(project: Project, choice: Choice) -> Totals:
    """What `write` would report, without the wait."""
    with project.reading() as db:
        names, tally = types.names_by_id(db), sentences.tally(db)
        totals, counts = Totals(tally.confirmed), labels.confirmed_by_type(db)
        if choice.scope is not Scope.CONFIRMED:
            totals.unreviewed, guessed, drawn = predictions.unreviewed(db, choice.min_score)
            totals.estimated = predictions.sample_share(db) < 1
            counts += guessed + drawn
            if choice.scope is Scope.ALL:
                totals.unreviewed = tally.sentences - tally.confirmed
                counts = guessed + labels.labels_by_type(db)
    return replace(totals, labels=Counter({names[n]: count for n, count in counts.items()}))


def write(project: Project, path: Path, choice: Choice, notes: Notes) -> Totals:
    """A split goes to three files beside each other: `out.train.conll` and so on."""
    totals, by_people = Totals(), 0

    def counted(only: Container[int] | None) -> Iterator[Document]:
        nonlocal by_people
        for document in documents(db, choice, only):
            confirmed = sum(sentence.status is Status.CONFIRMED for sentence in document.sentences)
            totals.confirmed += confirmed
            totals.unreviewed += len(document.sentences) - confirmed
            for span in document.spans:
                totals.labels[span.label] += 1
                by_people += span.score is None
            yield document

    with project.reading() as db:
        files = {path: counted(None)}
        if choice.shares:
            if path.is_dir():
                raise InputError(str(path), None, "is a folder; name a file in it")
            parts = splits.split(texts.document_ids(db, choice.scope), choice.shares, choice.seed)
            files = {path.with_stem(f"{path.stem}.{name}"): counted(parts[name]) for name in parts}
        writing.write_all(files, choice.format, notes)
        left = labels.labels_by_type(db).total() - by_people
        names, unchecked = types.names_by_id(db), labels.unchecked_by_type(db)
    for type_id, count in unchecked.items():
        notes.add(f"Confirmed sentences that nobody has checked for “{names[type_id]}”", count)
    notes.add("Labels in unconfirmed sentences, left out (--all includes them)", left)
    return totals


def documents(
    db: Database, choice: Choice, only: Container[int] | None = None, limit: int = -1
) -> Iterator[Document]:
    """A document comes whole if all its sentences are in the scope, and otherwise as excerpts.

    Left in without labels, the other sentences would pass for text that holds no entities.
    """
    names = types.names_by_id(db)
    for document, stored, is_whole in texts.stretches(db, choice.scope, only, limit):
        origin, part = 0, document
        if not is_whole:
            origin, end = stored[0].words[0][0], stored[-1].words[-1][1]
            part = replace(document, text=document.text[origin:end], excerpt_start=origin)
        found = (_sentence(one, names, origin, choice.min_score) for one in stored)
        yield replace(part, sentences=tuple(found))


def _sentence(
    stored: StoredSentence, names: Mapping[int, str], origin: int, min_score: float
) -> Sentence:
    confirmed = stored.status is Status.CONFIRMED
    guesses = [] if confirmed else [g for g in stored.suggestions if (g.score or 0) >= min_score]
    spans = (
        Span(label.start - origin, label.end - origin, names[label.type_id], label.score)
        for label in sorted([*stored.labels, *guesses])
    )
    words = tuple((a - origin, b - origin) for a, b in stored.words) if origin else stored.words
    predicted = not confirmed and stored.confidence is not None
    return Sentence(words, tuple(spans), Status.PREDICTED if predicted else stored.status)
