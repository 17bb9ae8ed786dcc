"""Making a study: the learning curve, likely slips, and the map of mentions.

Each part yields after every fit, so that the worker can attend to new decisions in between.
"""

from collections.abc import Generator, Iterator, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from spanseed.engine import mention_map, slips
from spanseed.engine.memory import Memory
from spanseed.engine.quality import Comparison, Interval
from spanseed.engine.records import Example
from spanseed.workflows import study
from spanseed.workflows.live_lesson import LiveLesson
from spanseed.workflows.live_model import LiveModel
from spanseed.workflows.study import CurvePoint, Dispute, MapPoint, Place, Study
from spanseed.workflows.suggesting import Suggester

_SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_FOLDS, _MIN_FOLD = 5, 4
_MOST_SLIPS = 30

_Result = TypeVar("_Result")
_InSteps = Generator[bool, None, _Result]


class Studier:
    def __init__(self, suggester: Suggester) -> None:
        self._suggester = suggester
        self._stamp = ""
        self._steps: Iterator[bool] = iter(())

    def step(self) -> bool:
        """Returns whether there was anything to do."""
        suggester = self._suggester
        lesson, model = suggester.lesson, suggester.model
        if not study.is_wanted(suggester.project) or not lesson.types:
            return False
        if not model.read.issuperset([*lesson.examples, *lesson.check_ids]):
            return False
        if self._stamp != suggester.stamp:
            self._stamp, self._steps = suggester.stamp, self._make(lesson, model)
        return next(self._steps, False)

    def _make(self, lesson: LiveLesson, model: LiveModel) -> Iterator[bool]:
        curve, gain = yield from _learning_curve(lesson, model)
        disputes = yield from _disputes(lesson, model)
        ids, examples = list(lesson.examples), list(lesson.examples.values())
        two_ways = [
            [Place.of(ids[use.sentence], examples[use.sentence].words, use) for use in uses]
            for uses in slips.labelled_two_ways(examples)[:_MOST_SLIPS]
        ]
        made = Study(self._stamp, curve, gain, two_ways, disputes, _map(examples, model))
        study.publish(self._suggester.project, made)


def _learning_curve(
    lesson: LiveLesson, model: LiveModel
) -> _InSteps[tuple[list[CurvePoint], Interval | None]]:
    """The quick model's F1 on the check set, as it would have been earlier in the labelling."""
    truths = [sentence.example(lesson.names) for sentence in lesson.check_set]
    in_order = list(lesson.examples.values())[::-1]
    if len(in_order) * _SHARES[0] < 1 or not Comparison(truths, [()] * len(truths)).figures():
        return [], None
    curve, results = [], {}
    for share in _SHARES:
        examples = in_order[: round(share * len(in_order))]
        guesses = model.fitted_to(examples, Memory.of(examples, ())).predict(
            [truth.words for truth in truths]
        )
        results[share] = Comparison(truths, [guess.mentions for guess in guesses])
        if figures := results[share].figures():
            curve.append(CurvePoint(len(examples), figures.f1))
        yield True
    return curve, results[1].gain_over(results[1 / 2])


def _disputes(lesson: LiveLesson, model: LiveModel) -> _InSteps[list[Dispute]]:
    """By cross-validation, the firmest first."""
    labelled, found = list(lesson.examples.items()), []
    for fold in range(_FOLDS if len(labelled) >= _FOLDS * _MIN_FOLD else 0):
        held_out = labelled[fold::_FOLDS]
        rest = [example for n, (_, example) in enumerate(labelled) if n % _FOLDS != fold]
        guesses = model.fitted_to(rest, Memory.of(rest, ())).predict([e.words for _, e in held_out])
        for (sentence_id, example), guess in zip(held_out, guesses, strict=True):
            for firmness, pair in slips.disputed(example, guess):
                found.append((firmness, Dispute.of(sentence_id, example.words, pair)))
        yield True
    return [dispute for _, dispute in sorted(found, key=lambda f: -f[0])[:_MOST_SLIPS]]


def _map(examples: Sequence[Example], model: LiveModel) -> list[MapPoint]:
    mentions = [(example.words, m) for example in examples for m in example.mentions]
    if len(mentions) < mention_map.MIN_POINTS:
        return []
    mentions = Random(0).sample(mentions, min(len(mentions), mention_map.MAX_POINTS))
    vectors = [model.tagger.features(words)[m.start : m.end].mean(axis=0) for words, m in mentions]
    return [
        MapPoint(x, y, " ".join(words[m.start : m.end]), m.label)
        for (x, y), (words, m) in zip(
            mention_map.lay_out(np.stack(vectors)).tolist(), mentions, strict=True
        )
    ]
