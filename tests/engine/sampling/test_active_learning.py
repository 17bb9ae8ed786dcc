import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.records import EntityType, Mention, Prediction
from spanseed.engine.sampling.active_learning import Candidate, most_useful
from tests.helpers import example

TYPES = [EntityType("A"), EntityType("B")]
BOTH = [example("[a|A] and [b|B]")] * 30


def candidate(text, uncertainty, label=None, likeness=None):
    mentions = (Mention(0, 1, label, 0.5),) if label else ()
    alike = likeness and np.array(likeness)
    return Candidate(tuple(text.split()), Prediction(mentions, 0.5, uncertainty), alike)


def test_the_least_sure_come_first_but_a_repeat_waits():
    pool = [candidate("x y", 0.2), candidate("p q", 0.9), candidate("p q", 0.8)]
    assert most_useful(pool, TYPES, BOTH, 3) == [1, 0, 2]


def test_a_type_that_is_short_of_examples_goes_ahead():
    pool = [candidate("x", 0.5, "A"), candidate("y", 0.45, "B")]
    assert most_useful(pool, TYPES, BOTH, 1) == [0]
    assert most_useful(pool, TYPES, BOTH + [example("[a|A] too")] * 90, 1) == [1]


def test_a_type_without_examples_is_looked_for_by_its_description_but_not_for_ever():
    pool = [candidate(f"b{n}", 0.0, likeness=[0.0, 1.0 + n]) for n in range(10)]
    pool += [candidate(f"a{n}", 0.5, likeness=[1.0, 0.0]) for n in range(10)]
    assert most_useful(pool, TYPES, [example("[a|A] x")], 3) == [9, 8, 7]
    later = most_useful(pool, TYPES, [example("[a|A] x")] * 50, 10)
    assert sum(number < 10 for number in later) == 2


@given(
    st.lists(st.tuples(st.sampled_from(["a", "a b", "c"]), st.floats(0, 3), st.floats(-1, 1))),
    st.sampled_from([[], [example("[a|A] x")], [example("[a|A] x")] * 50, BOTH]),
    st.integers(0, 12),
)
def test_a_ranking_is_full_and_has_no_repeats(drawn, examples, limit):
    pool = [candidate(text, doubt, likeness=[alike, -alike]) for text, doubt, alike in drawn]
    ranking = most_useful(pool, TYPES, examples, limit)
    assert len(set(ranking)) == len(ranking) == min(limit, len(pool))


def test_the_first_sentences_are_short_ones_with_sure_suggestions():
    def rated(length, confidence):
        words = tuple(f"{length} {confidence} {n}" for n in range(length))
        return Candidate(words, Prediction((Mention(0, 1, "A", 0.9),), confidence, 1 - confidence))

    pool = [rated(10, 0.2), rated(60, 0.9), rated(10, 0.9), candidate("no suggestion", 0.0)]
    assert most_useful(pool, TYPES, [], 1) == [2]
    assert most_useful(pool, TYPES, BOTH, 1) == [0]
