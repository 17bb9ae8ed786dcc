import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spanseed.engine.decoding import transitions
from spanseed.engine.decoding.chain import Chain, state_scores
from spanseed.engine.text.tag_schemes import to_iob2, to_mentions

CHAIN = Chain(["X", "Y"], transitions.costed(2, mention=0.6, switch=1.5, touch=0.4))


def every_reading(types, links):
    """The probability of each set of mentions, by enumeration and without the chain's tables."""
    weights = {}
    for tags in product(["O", "B-X", "I-X", "B-Y", "I-Y"], repeat=len(links)):
        mentions = to_mentions(tags)
        if to_iob2(len(tags), mentions) != list(tags):
            continue
        total = sum(types[n]["OXY".index(tag[-1])] for n, tag in enumerate(tags))
        total += sum(link for link, tag in zip(links, tags, strict=True) if tag[0] == "I")
        total -= 0.6 * len(mentions)
        for left, right in pairwise(mentions):
            if left.end == right.start:
                total -= 0.4 if left.label == right.label else 1.5
        weights[tuple((m.start, m.end, m.label) for m in mentions)] = math.exp(total)
    return {reading: weight / sum(weights.values()) for reading, weight in weights.items()}


@settings(max_examples=40)
@given(st.integers(1, 4), st.integers(0, 10**6))
def test_best_path_and_probabilities_match_enumeration(length, seed):
    scores = np.random.default_rng(seed).normal(scale=2, size=(length, 4))
    readings = every_reading(scores[:, :3], scores[:, 3])
    chances = Counter()
    for reading, chance in readings.items():
        chances.update(dict.fromkeys(reading, chance))

    emissions = state_scores(scores[:, :3], scores[:, 3:])
    neighbours = np.random.default_rng(seed + 1).normal(scale=3, size=(2, 3, 5))
    prediction = CHAIN.decode([neighbours[0], emissions[:0], emissions, neighbours[1]])[2]
    (alone,) = CHAIN.decode([emissions])
    assert prediction.uncertainty == pytest.approx(alone.uncertainty)
    found = {(m.start, m.end, m.label): m.score for m in prediction.mentions}
    assert found == pytest.approx({m: chances[m] for m in max(readings, key=readings.get)})
    assert 0 < prediction.confidence <= min(found.values(), default=1)


@settings(max_examples=20)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 10**6))
def test_the_posterior_is_the_gradient_of_the_log_partition_function(lengths, seed):
    emissions, nudge = np.random.default_rng(seed).normal(scale=2, size=(2, sum(lengths), 5))
    marginals, total = CHAIN.posterior(emissions, lengths)
    slope = (CHAIN.posterior(emissions + 1e-6 * nudge, lengths)[1] - total) / 1e-6
    assert slope == pytest.approx((marginals * nudge).sum(), abs=1e-3)
    assert marginals.sum(axis=1) == pytest.approx(1)


def test_extreme_scores_stay_finite():
    types, links = np.tile([-9000.0, 0.0, -9000.0], (3, 1)), np.array([[0], [900], [-900.0]])
    (prediction,) = CHAIN.decode([state_scores(types, links)])
    assert [(m.start, m.end, m.score) for m in prediction.mentions] == [(0, 2, 1), (2, 3, 1)]
