"""The training set of the live model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from spanseed.engine.methods.nested import innermost, outermost
from spanseed.engine.records import EntityType, Example
from spanseed.engine.sampling import active_learning
from spanseed.engine.sampling.examples import covering_numbers
from spanseed.engine.text.phrase_memory import PhraseMemory
from spanseed.storage import check_sentences, labels, pool, runs, sentences, terms, types
from spanseed.storage.project import Database
from spanseed.storage.runs import Run
from spanseed.storage.sentences import StoredSentence

_NEWEST_SENTENCES = 2000


def stamp(db: Database) -> str:
    """Differs whenever the training set may."""
    run = runs.current(db)
    described = [(t.id, t.name, t.description) for t in types.all_types(db)]
    return repr(
        (labels.last_revision(db), described, terms.stamp(db), pool.stamp(db), run and run.id)
    )


@dataclass(frozen=True)
class TrainingSet:
    names: dict[int, str]
    types: tuple[EntityType, ...]
    examples: dict[int, Example]  # by sentence id, the latest decision first
    memory: PhraseMemory
    inner: dict[int, Example]  # with the innermost mentions, if any example has nested ones
    check_set: list[StoredSentence]
    run: Run | None  # the adapted one that is in use
    trust: float  # in that run's predictions
    revision: int

    @cached_property
    def check_ids(self) -> list[int]:
        return [sentence.id for sentence in self.check_set]

    @cached_property
    def missing_types(self) -> list[int]:
        return active_learning.missing_types(self.types, list(self.examples.values()))

    @classmethod
    def read(cls, db: Database, max_words: int) -> Self:
        names, run = types.names_by_id(db), runs.current(db)
        taught = list(sentences.for_training(db, _NEWEST_SENTENCES))
        taught.sort(key=lambda sentence: sentence.revision or (), reverse=True)
        whole = [sentence.example(names) for sentence in taught]
        examples, inner = list(map(outermost, whole)), list(map(innermost, whole))
        kept = covering_numbers(examples, range(len(examples)), max_words)
        return cls(
            names,
            tuple(EntityType(t.name, t.description) for t in types.all_types(db)),
            {taught[number].id: examples[number] for number in kept},
            PhraseMemory.of(examples, terms.to_remember(db, names)),
            {taught[number].id: inner[number] for number in kept} if inner != examples else {},
            check_sentences.labelled(db),
            run,
            _trust(run, sentences.tally(db).teaching),
            labels.last_revision(db),
        )


def _trust(run: Run | None, confirmed: int) -> float:
    """An adapted model has a say by the share of today's labels that it learned from."""
    if run is None or run.options.method == "quick":  # that is only the live model, but older
        return 0.0
    return min(1.0, run.trained_on.sentences / max(1, confirmed))
