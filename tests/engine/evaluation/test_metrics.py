import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.metrics import Score, score, score_examples
from spanseed.engine.records import Example, Mention, Prediction, Status
from spanseed.engine.text.documents import from_words
from tests.helpers import document, example


def test_only_exact_spans_of_the_right_type_count():
    gold = document("[a b|X] c [d|X] [e|X] f [g|Y]")
    predicted = document("[a b|X] c [d e|X] f [g|Z]")
    report = score([gold], [predicted])
    assert report.types["X"] == Score(0.5, pytest.approx(1 / 3), pytest.approx(0.4), 3)
    assert report.types["Y"] == Score(0, 0, 0, 1)
    assert report.types["Z"] == Score(0, 0, 0, 0)
    assert report.overall == Score(pytest.approx(1 / 3), 0.25, pytest.approx(2 / 7), 4)


def test_names_that_confuse_seqeval_are_kept_apart():
    gold = document("[a|-x-] [b|x] [c|micro avg]")
    report = score([gold], [document("[a|x] [b|x] [c|micro avg]")])
    assert {name: row.recall for name, row in report.types.items()} == {
        "-x-": 0,
        "x": 1,
        "micro_avg": 1,
    }


def test_the_two_sides_may_be_cut_differently():
    coarse = from_words([Example(("IL-2", "rose."), (Mention(0, 1, "X"),))], Status.CONFIRMED)
    assert score([coarse], [document("[IL-2|X] rose.")]).overall.f1 == 1


def test_no_entities_at_all():
    assert score([document("a")], [document("a")]).overall == Score(0, 0, 0, 0)


def test_different_texts_are_refused():
    with pytest.raises(SpanseedError, match=r"differ after “ab”.*“c” and the second nothing more"):
        score([document("a b c")], [document("a b")])


def test_io_scoring_joins_touching_mentions_but_not_across_sentences():
    gold = [example("x [a|A] [b|A]"), example("[c|A] [d|B]")]
    guesses = [Prediction(example(line).mentions, 1, 0) for line in ("x [a b|A]", "[c|A] d")]
    assert score_examples(gold, guesses).overall == Score(0.5, 0.25, pytest.approx(1 / 3), 4)
    joined = score_examples(gold, guesses, io=True).overall
    assert (joined.precision, joined.support) == (1, 3)
