"""Live suggestions: refit the quick model after each decision, and rank what to label next.

The work comes in short steps, the most urgent first, so that a new decision never waits for long.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from spanseed.engine.methods import nested, quick
from spanseed.engine.records import Prediction, Words
from spanseed.engine.sampling import active_learning
from spanseed.storage import cache, predictions, runs, versions
from spanseed.storage.project import Project
from spanseed.workflows import live
from spanseed.workflows.live import training_data
from spanseed.workflows.live.model import LiveModel
from spanseed.workflows.live.pool import SentencePool
from spanseed.workflows.live.training_data import TrainingSet
from spanseed.workflows.quality import checking

_URGENT_EXAMPLES, _URGENT_UPCOMING = 40, 5
_WORDS_SCORED_IN_A_STEP = 12_000
_RANKED = 100


class _Guess(NamedTuple):
    version: int  # of the live model
    base_run_id: int | None  # whose predictions were there to take as hints
    candidate: active_learning.Candidate


class Suggester:
    training_set: TrainingSet

    def __init__(self, project: Project, model: LiveModel) -> None:
        self.project, self.model = project, model
        self.stamp = ""
        self._pool = SentencePool()
        self._guesses: dict[int, _Guess] = {}
        self._ranking: list[int] = []

    def step(self) -> bool:
        """Returns whether there was anything to do."""
        upcoming: list[int] = cache.read_note(self.project, "upcoming", [])
        changed = self._catch_up(upcoming)
        training_set, pool, model = self.training_set, self._pool, self.model
        if not training_set.types:
            return False
        words: dict[int, Words] = {n: sentence.word_texts for n, sentence in pool.sentences.items()}
        words |= {number: example.words for number, example in training_set.examples.items()}

        urgent = [*list(training_set.examples)[:_URGENT_EXAMPLES], *upcoming[:_URGENT_UPCOMING]]
        later = [*upcoming, *training_set.examples, *training_set.check_ids, *pool.sentences]
        has_read = model.read_some(urgent if changed else urgent + later, words)
        to_do = (n for n, state in pool.states.items() if state.to_do and n in model.read)
        background = _first(to_do, words, model.settings.background_words)
        model.keep_up(training_set, [words[number] for number in background], changed=changed)

        in_turn = dict.fromkeys(
            [*upcoming, *self._ranking, *training_set.check_ids, *pool.sentences]
        )
        due = (n for n in in_turn if n in model.read and n in pool.sentences and self._is_stale(n))
        if scored := _first(due, words, _WORDS_SCORED_IN_A_STEP):
            self._score(scored)
            self._publish()
        return changed or has_read or bool(scored) or pool.growing

    def _catch_up(self, upcoming: Sequence[int]) -> bool:
        """Returns whether the training set has changed."""
        with self.project.reading() as db:
            stamp, before = training_data.stamp(db), self.stamp
            if stamp != before:
                self.training_set = TrainingSet.read(db, self.model.settings.max_fit_words)
                self.stamp = stamp
                self._pool.make_room(self._dullest_first(upcoming))
                for number in self.training_set.missing_types:
                    self._pool.add_mentions_of(db, self.training_set.types[number].name)
            self._pool.update(db, [*upcoming, *self.training_set.check_ids])
        self._guesses = {n: g for n, g in self._guesses.items() if n in self._pool.sentences}
        return stamp != before

    def _dullest_first(self, upcoming: Sequence[int]) -> list[int]:
        spare = self._guesses.keys() - {*upcoming, *self._ranking, *self.training_set.check_ids}
        return sorted(spare, key=lambda n: self._guesses[n].candidate.prediction.uncertainty)

    def _is_stale(self, number: int) -> bool:
        guess, base_run_id = self._guesses.get(number), self._pool.states[number].base_run_id
        return not guess or (guess.version, guess.base_run_id) != (self.model.version, base_run_id)

    def _score(self, numbers: list[int]) -> None:
        tagger, words = self.model.tagger, [self._pool.sentences[n].word_texts for n in numbers]
        guesses = tagger.predict(words, self._hints(numbers))
        if self.model.inner:
            guesses = list(map(nested.combined, guesses, self.model.inner.predict(words)))
        likeness = (
            tagger.likeness(words) if self.training_set.missing_types else [None] * len(words)
        )
        for number, own, guess, alike in zip(numbers, words, guesses, likeness, strict=True):
            base_run_id = self._pool.states[number].base_run_id
            rated = active_learning.Candidate(own, guess, alike)
            self._guesses[number] = _Guess(self.model.version, base_run_id, rated)
        self._store(dict(zip(numbers, guesses, strict=True)))

    def _hints(self, numbers: list[int]) -> list[quick.Hint | None]:
        training_set, sentences = self.training_set, self._pool.sentences
        if not (training_set.run and training_set.trust):
            return []
        with self.project.reading() as db:
            spans = predictions.of_run(db, training_set.run.id, numbers)
        return [
            quick.Hint(sentences[n].mentions(spans[n], training_set.names), training_set.trust)
            if n in spans
            else None
            for n in numbers
        ]

    def _store(self, guesses: dict[int, Prediction]) -> None:
        ids = {name: type_id for type_id, name in self.training_set.names.items()}
        with self.project.writing() as db:
            if not self.model.is_taught:
                # It cannot claim that a sentence holds nothing else.
                had = predictions.of_run(db, runs.LIVE, list(guesses))
                spoken = (n for n, guess in guesses.items() if guess.mentions or n in had)
                guesses = {n: replace(guesses[n], confidence=0.0) for n in spoken}
            # It has learned the first person's labels there, and would show them to the second.
            guesses = {n: guesses[n] for n in guesses.keys() - versions.awaiting_second(db)}
            predictions.add_guesses(
                db, runs.LIVE, ((self._pool.sentences[n], g) for n, g in guesses.items()), ids
            )
            if self.training_set.run and checking.is_worse(db, runs.LIVE):
                predictions.withdraw_live(db)

    def _publish(self) -> None:
        states, training_set = self._pool.states, self.training_set
        fresh = [n for n in self._guesses if states[n].to_do and not self._is_stale(n)]
        candidates = [self._guesses[number].candidate for number in fresh]
        best = active_learning.most_useful(
            candidates, training_set.types, self.model.examples, _RANKED
        )
        self._ranking = [fresh[number] for number in best]
        cache.write_note(self.project, "ranking", self._ranking)
        live.announce(self.project, live.WorkerStatus(time.time(), training_set.revision))


def _first(numbers: Iterable[int], words: Mapping[int, Words], room: int) -> list[int]:
    """As many as it takes to have `room` words."""
    taken = []
    for number in numbers:
        if room <= 0:
            break
        taken.append(number)
        room -= len(words[number])
    return taken
