"""Making the quality report: the learning curve, likely label errors, and the map of mentions.

Each part yields after every fit, so that the worker can attend to new decisions in between.
"""

from collections.abc import Generator, Iterator, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from spanseed.engine.evaluation import label_errors, projection
from spanseed.engine.evaluation.intervals import Comparison, Interval
from spanseed.engine.records import Example
from spanseed.engine.text.phrase_memory import PhraseMemory
from spanseed.workflows.live.model import LiveModel
from spanseed.workflows.live.suggester import Suggester
from spanseed.workflows.live.training_data import TrainingSet
from spanseed.workflows.quality import report
from spanseed.workflows.quality.report import (
    CurvePoint,
    Dispute,
    LabelledWords,
    MapPoint,
    QualityReport,
)

_SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_FOLDS, _MIN_FOLD = 5, 4
_MOST_ERRORS = 30

_Result = TypeVar("_Result")
_InSteps = Generator[bool, None, _Result]


class Analyser:
    def __init__(self, suggester: Suggester) -> None:
        self._suggester = suggester
        self._stamp = ""
        self._steps: Iterator[bool] = iter(())

    def step(self) -> bool:
        """Returns whether there was anything to do."""
        suggester = self._suggester
        training_set, model = suggester.training_set, suggester.model
        if not report.is_wanted(suggester.project) or not training_set.types:
            return False
        if not model.read.issuperset([*training_set.examples, *training_set.check_ids]):
            return False
        if self._stamp != suggester.stamp:
            self._stamp, self._steps = suggester.stamp, self._make(training_set, model)
        return next(self._steps, False)

    def _make(self, training_set: TrainingSet, model: LiveModel) -> Iterator[bool]:
        curve, gain = yield from _learning_curve(training_set, model)
        disputes = yield from _disputes(training_set, model)
        ids, examples = list(training_set.examples), list(training_set.examples.values())
        two_ways = [
            [LabelledWords.of(ids[use.sentence], examples[use.sentence].words, use) for use in uses]
            for uses in label_errors.labelled_two_ways(examples)[:_MOST_ERRORS]
        ]
        made = QualityReport(self._stamp, curve, gain, two_ways, disputes, _map(examples, model))
        report.publish(self._suggester.project, made)


def _learning_curve(
    training_set: TrainingSet, model: LiveModel
) -> _InSteps[tuple[list[CurvePoint], Interval | None]]:
    """The quick model's F1 on the check set, as it would have been earlier in the labelling."""
    truths = [sentence.example(training_set.names) for sentence in training_set.check_set]
    in_order = list(training_set.examples.values())[::-1]
    if len(in_order) * _SHARES[0] < 1 or not Comparison(truths, [()] * len(truths)).figures():
        return [], None
    curve, results = [], {}
    for share in _SHARES:
        examples = in_order[: round(share * len(in_order))]
        guesses = model.fitted_to(examples, PhraseMemory.of(examples, ())).predict(
            [truth.words for truth in truths]
        )
        results[share] = Comparison(truths, [guess.mentions for guess in guesses])
        if figures := results[share].figures():
            curve.append(CurvePoint(len(examples), figures.f1))
        yield True
    return curve, results[1].gain_over(results[1 / 2])


def _disputes(training_set: TrainingSet, model: LiveModel) -> _InSteps[list[Dispute]]:
    """By cross-validation, the firmest first."""
    labelled, found = list(training_set.examples.items()), []
    for fold in range(_FOLDS if len(labelled) >= _FOLDS * _MIN_FOLD else 0):
        held_out = labelled[fold::_FOLDS]
        rest = [example for n, (_, example) in enumerate(labelled) if n % _FOLDS != fold]
        guesses = model.fitted_to(rest, PhraseMemory.of(rest, ())).predict(
            [e.words for _, e in held_out]
        )
        for (sentence_id, example), guess in zip(held_out, guesses, strict=True):
            for firmness, pair in label_errors.disputed(example, guess):
                found.append((firmness, Dispute.of(sentence_id, example.words, pair)))
        yield True
    return [dispute for _, dispute in sorted(found, key=lambda f: -f[0])[:_MOST_ERRORS]]


def _map(examples: Sequence[Example], model: LiveModel) -> list[MapPoint]:
    mentions = [(example.words, m) for example in examples for m in example.mentions]
    if len(mentions) < projection.MIN_POINTS:
        return []
    mentions = Random(0).sample(mentions, min(len(mentions), projection.MAX_POINTS))
    vectors = [model.tagger.features(words)[m.start : m.end].mean(axis=0) for words, m in mentions]
    return [
        MapPoint(x, y, " ".join(words[m.start : m.end]), m.label)
        for (x, y), (words, m) in zip(
            projection.lay_out(np.stack(vectors)).tolist(), mentions, strict=True
        )
    ]
