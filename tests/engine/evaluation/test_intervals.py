from dataclasses import replace
from random import Random

import pytest

from spanseed.engine.evaluation import label_errors, metrics
from spanseed.engine.evaluation.intervals import Comparison, paired
from spanseed.engine.records import Mention, Prediction
from tests.helpers import example

TRUTH = example("[a b|X] c [d|Y] e")
RIGHT = [replace(mention, score=0.9) for mention in TRUTH.mentions]
WRONG_EDGE, WRONG_TYPE = Mention(0, 1, "X", 0.6), Mention(3, 4, "X", 0.6)
STRAY = Mention(4, 5, "Y", 0.3)


def noisy(rng, count):
    """A model that gets both entities right seven times in ten, and else both wrong."""
    return [RIGHT if rng.random() < 0.7 else [WRONG_EDGE, WRONG_TYPE] for _ in range(count)]


@pytest.mark.parametrize(
    ("guesses", "edits"),
    [(RIGHT, 0), ([], 2), ([WRONG_EDGE, WRONG_TYPE], 2), ([*RIGHT, STRAY], 1)],
)
def test_an_edit_is_one_missed_wrong_or_stray_entity(guesses, edits):
    assert sum(not pair.right for pair in paired(TRUTH, guesses)) == edits


def test_a_type_that_nobody_looked_for_is_not_judged():
    late = replace(example("[a b|X] c d e"), unchecked=frozenset({"Y"}))
    assert all(pair.right for pair in paired(late, RIGHT))


def test_the_figures_are_seqevals():
    guesses = [*noisy(Random(0), 25), [STRAY], []]
    truths = [TRUTH] * len(guesses)
    report = metrics.score_examples(truths, [Prediction(tuple(g), 1, 0) for g in guesses])
    for label, expected in [(None, report.overall), *report.types.items()]:
        ours = Comparison(truths, guesses).figures(label)
        assert (ours.precision.value, ours.recall.value, ours.f1.value) == pytest.approx(
            (expected.precision, expected.recall, expected.f1)
        )


def test_intervals_hold_the_truth_about_19_times_in_20_though_mistakes_go_together():
    rng = Random(1)
    intervals = [Comparison([TRUTH] * 30, noisy(rng, 30)).figures().f1 for _ in range(200)]
    assert 180 <= sum(interval.low <= 0.7 <= interval.high for interval in intervals) <= 198


def test_too_little_gives_no_figure_and_a_faultless_sample_leaves_doubt():
    assert Comparison([TRUTH] * 19, [RIGHT] * 19).figures() is None
    assert Comparison([TRUTH] * 20, [[]] * 20).figures().precision is None
    perfect = Comparison([TRUTH] * 20, [RIGHT] * 20)
    assert perfect.figures("Z") is None
    assert perfect.figures().f1.low < 0.98


def test_a_threshold_trades_suggestions_for_precision():
    comparison = Comparison([TRUTH] * 20, [[*RIGHT, STRAY]] * 20)
    assert comparison.precision_above(0.0).value == pytest.approx(2 / 3)
    assert comparison.precision_above(0.5).value == 1
    assert comparison.share_above(0.5) == pytest.approx(2 / 3)
    assert comparison.precision_above(0.95) is None


def test_slips():
    examples = [example(text) for text in ("[zinc|X] a", "[Zinc|X] b", "zinc c", "[tin|X] d")]
    (uses,) = label_errors.labelled_two_ways(examples)
    assert [(use.sentence, use.label) for use in uses] == [(0, "X"), (1, "X"), (2, None)]
    unseen = Prediction((RIGHT[0], replace(WRONG_TYPE, score=0.95), STRAY), 0.3, 1.0)
    assert [pair.truth.label for _, pair in label_errors.disputed(TRUTH, unseen)] == ["Y"]
