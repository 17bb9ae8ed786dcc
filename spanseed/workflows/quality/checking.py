"""Judging models by the check set."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.intervals import Comparison
from spanseed.storage import check_sentences, predictions, runs, settings, types
from spanseed.storage.project import Database, Project
from spanseed.storage.runs import Run
from spanseed.storage.sentences import StoredSentence
from spanseed.workflows.quality.report import Dispute

SENTENCES_AT_A_TIME = 30


@dataclass(frozen=True)
class Assessment:
    """Of the model that made most of the suggestions that an export would hold."""

    run: Run | None  # None for the live model
    helper: Run | None  # the run whose predictions the live model takes as hints
    sentences: list[StoredSentence]  # the check sentences that it has read
    comparison: Comparison
    scorable: list[StoredSentence]  # the labelled ones that have no copy in training

    @classmethod
    def of(cls, project: Project) -> Self:
        with project.reading() as db:
            run = runs.current(db)
            run_id = predictions.main_run(db, run.id if run else None)
            sentences, (comparison,) = compare(db, run_id)
            own, helper = (None, run) if run_id == runs.LIVE else (run, None)
            return cls(own, helper, sentences, comparison, check_sentences.labelled(db))

    def mistakes(self) -> Iterator[Dispute]:
        for number, pair in self.comparison.mistakes():
            yield Dispute.of(self.sentences[number].id, self.sentences[number].word_texts, pair)


def threshold(project: Project) -> float:
    """The lowest score of a suggestion that is exported."""
    with project.reading() as db:
        return float(settings.get(db, "min_score", "0"))


def set_threshold(project: Project, min_score: float) -> None:
    with project.writing() as db:
        settings.put(db, "min_score", str(min_score))


def draw_more(project: Project) -> None:
    """Have a round of check sentences waiting. Those that wait already count towards it."""
    with project.writing() as db:
        waiting = check_sentences.size(db).waiting
        if not waiting and not check_sentences.reserve(db, SENTENCES_AT_A_TIME):
            raise SpanseedError("No more sentences can be spared for checking. Add more texts.")


def compare(db: Database, *run_ids: int) -> tuple[list[StoredSentence], list[Comparison]]:
    """The labelled check sentences that all these runs have read, and how each run did on them."""
    names, labelled = types.names_by_id(db), check_sentences.labelled(db)
    guessed = [predictions.of_run(db, run_id, [s.id for s in labelled]) for run_id in run_ids]
    shared = [s for s in labelled if all(s.id in spans for spans in guessed)]
    truths = [sentence.example(names) for sentence in shared]
    return shared, [
        Comparison(truths, [s.mentions(spans[s.id], names) for s in shared]) for spans in guessed
    ]


def is_worse(db: Database, run_id: int) -> bool:
    """Whether the check set shows, beyond chance, that the run is worse than the model in use.

    The live model can be asked about too, while an adapted one is in use.
    """
    incumbent = runs.current(db)
    _, (new, old) = compare(db, run_id, incumbent.id if incumbent else runs.LIVE)
    gain = new.gain_over(old)
    return gain is not None and gain.high < 0
