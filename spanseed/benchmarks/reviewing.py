"""What live suggestions do for a simulated person who goes through the app's own queue."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from spanseed.benchmarks import results
from spanseed.benchmarks.few_shot import NO_SUPPORT, corpus_and_support
from spanseed.benchmarks.simulation import Person, labelled, person_at_work
from spanseed.engine.evaluation import metrics
from spanseed.engine.evaluation.intervals import Pairing
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example
from spanseed.storage.cache import StateCache
from spanseed.storage.queues import Order, Queue
from spanseed.workflows.live.model import LiveModel
from spanseed.workflows.live.suggester import Suggester

_CURVE_POINTS = 4


@dataclass(frozen=True)
class Review(results.Result):
    curve: dict[int, float]  # F1, by the number of sentences reviewed
    edits: int
    entities: int
    words: int
    shown: int = 0  # suggestions
    right: int = 0


@dataclass(frozen=True)
class ColdStart(results.Result):
    sentences: int


class _Turn(NamedTuple):
    pairs: list[Pairing]
    words: int


@dataclass(frozen=True)
class Simulator:
    data: Path
    options: AdaptOptions
    rows: Path
    on_progress: OnProgress

    def review(self, task: str, number: int, order: Order, sentences: int, split: str) -> Review:
        corpus, support = corpus_and_support(task)
        folder, start = self.data / corpus, None if support == NO_SUPPORT else f"{support}-{number}"
        files = [f"{split}.conll", *([f"support/{start}.conll"] if start else [])]
        conditions = self._conditions(folder, files, order=order, sentences=sentences, split=split)

        def measure() -> Review:
            gold, turns = labelled(folder, split), list[_Turn]()
            with person_at_work(folder, start, self.options.seed + number) as person:
                suggester = self._suggester(person)
                work, curve = self._work(person, suggester, order), {0: _f1(suggester, gold)}
                for point in range(1, _CURVE_POINTS + 1):
                    turns += islice(work, sentences * point // _CURVE_POINTS - len(turns))
                    curve[len(turns)] = _f1(suggester, gold)
            pairs = [pair for turn in turns for pair in turn.pairs]
            return Review(
                task,
                number,
                conditions,
                curve,
                edits=sum(not pair.right for pair in pairs),
                entities=sum(pair.truth is not None for pair in pairs),
                words=sum(turn.words for turn in turns),
                shown=sum(pair.guess is not None for pair in pairs),
                right=sum(pair.right for pair in pairs),
            )

        return results.kept_or_measured(self.rows, Review, (task, number, conditions), measure)

    def cold_start(self, corpus: str, number: int, order: Order) -> ColdStart:
        """How many sentences she reads, from no labels, until each type in the pool has one."""
        folder = self.data / corpus
        conditions = self._conditions(folder, [], order=order)

        def measure() -> ColdStart:
            with person_at_work(folder, None, self.options.seed + number) as person:
                missing = {m.label for truth in person.truths.values() for m in truth.mentions}
                work, read = self._work(person, self._suggester(person), order), 0
                while missing and (turn := next(work, None)):
                    missing -= {pair.truth.label for pair in turn.pairs if pair.truth}
                    read += 1
            return ColdStart(corpus, number, conditions, read)

        return results.kept_or_measured(self.rows, ColdStart, (corpus, number, conditions), measure)

    def _conditions(self, folder: Path, names: list[str], **others: Any) -> dict[str, Any]:
        files = (folder / name for name in [*names, "pool.conll", "types.json"])
        return others | {"files": results.digest(files)} | results.described(self.options)

    @cached_property
    def _model(self) -> LiveModel:
        store = StateCache(self.rows.parent / "states", megabytes=2000)
        return LiveModel.load(self.options, store, self.on_progress)

    def _suggester(self, person: Person) -> Suggester:
        suggester = Suggester(person.project, LiveModel(self._model.reader, self._model.settings))
        self.on_progress(Progress("Reading the pool"))
        while suggester.step():
            pass
        return suggester

    def _work(self, person: Person, suggester: Suggester, order: Order) -> Iterator[_Turn]:
        """As in the editor, the next sentence is fetched before the one on screen is decided."""
        fetch = partial(person.next_sentence, Queue(order=order))
        shown: list[int] = []
        sentence = fetch(shown)
        while sentence:
            shown.append(sentence.id)
            self.on_progress(Progress("Reviewing", len(shown), len(person.truths)))
            following = fetch(shown)
            turn = _Turn(person.review(sentence), len(sentence.words))
            # The first step renews the next sentences. Only a ranking needs the others too.
            while suggester.step() and order in (Order.USEFUL, Order.SUREST):
                pass
            yield turn
            sentence = following


def _f1(suggester: Suggester, gold: Sequence[Example]) -> float:
    guesses = suggester.model.tagger.predict([example.words for example in gold])
    return metrics.score_examples(gold, guesses).overall.f1


def review_summary(rows: Iterable[Review]) -> Iterator[str]:
    for (task, order), group in groupby(rows, lambda row: (row.task, row.conditions["order"])):
        runs = list(group)
        curve = (f"{mean(100 * r.curve[n] for r in runs):.1f} at {n}" for n in runs[0].curve)
        edits = mean(100 * run.edits / max(1, run.entities) for run in runs)
        precision = mean(run.right / max(1, run.shown) for run in runs)
        recall = mean(run.right / max(1, run.entities) for run in runs)
        yield (
            f"{task}, {order}: F1 {', '.join(curve)} sentences; {edits:.1f} edits per 100 "
            f"entities; {mean(run.words for run in runs):.0f} words read; "
            f"{precision:.0%} of the suggestions were right, and covered {recall:.0%}"
        )


def cold_start_summary(rows: Iterable[ColdStart]) -> Iterator[str]:
    for (corpus, order), group in groupby(rows, lambda row: (row.task, row.conditions["order"])):
        counts = [run.sentences for run in group]
        yield f"{corpus}, {order}: {mean(counts):.1f} sentences ({', '.join(map(str, counts))})"
