"""The CRF against enumeration."""

import math
from itertools import pairwise, product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.decoding.chain import Chain
from spanseed.engine.neural.crf import Crf
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.targets import Targets, word_targets
from spanseed.engine.records import EntityType, Example
from spanseed.engine.text.tag_schemes import to_iob2, to_mentions

TAGS = ["O", "B-X", "B-Y", "I-X", "I-Y"]
TYPES = [EntityType("X"), EntityType("Y")]
labellings = st.lists(st.sampled_from(TAGS), min_size=1, max_size=4).map(
    lambda tags: to_iob2(len(tags), to_mentions(tags))
)


def random_crf(seed):
    torch.manual_seed(seed)
    crf = Crf(2).requires_grad_(False)
    crf.learned.normal_()
    return crf


def chances(crf, emissions):
    weights = {}
    for path in product(range(5), repeat=len(emissions)):
        tags = [TAGS[state] for state in path]
        if to_iob2(len(tags), to_mentions(tags)) == tags:
            moves = sum(crf.learned[step] for step in pairwise((0, *path)))
            weights[tuple(tags)] = math.exp(moves + emissions[range(len(path)), path].sum())
    return {tags: weight / sum(weights.values()) for tags, weight in weights.items()}


@settings(max_examples=25)
@given(st.lists(labellings, min_size=1, max_size=3), st.booleans(), st.integers(0, 999))
def test_the_loss_of_a_padded_batch(batch, y_unchecked, seed):
    crf, emissions = random_crf(seed), torch.randn(len(batch), max(map(len, batch)), 5)
    unchecked = frozenset("Y" * y_unchecked)
    rows = [word_targets(Example(tuple(t), to_mentions(t), unchecked), TYPES) for t in batch]
    wanted = Targets(*(pad_sequence(list(c), True, IGNORED) for c in zip(*rows, strict=True)))

    def agrees(tags, labels):
        pairs = zip(tags, labels, strict=True)
        return all(tag == label or (label == "O" and tag[-1] in unchecked) for tag, label in pairs)

    surprise = 0
    for labels, scores in zip(batch, emissions, strict=True):
        every = chances(crf, scores[: len(labels)])
        surprise -= math.log(sum(p for tags, p in every.items() if agrees(tags, labels)))
    expected = surprise / sum(map(len, batch))
    assert float(crf.loss(emissions, wanted)) == pytest.approx(expected, abs=1e-4)


@settings(max_examples=25)
@given(st.integers(1, 4), st.integers(0, 999))
def test_the_best_path_and_its_mentions_probabilities(length, seed):
    crf, emissions = random_crf(seed), 2 * torch.randn(length, 5)
    every = chances(crf, emissions)
    expected = {
        (m.start, m.end, m.label): sum(p for tags, p in every.items() if m in to_mentions(tags))
        for m in to_mentions(max(every, key=every.get))
    }
    (prediction,) = Chain(["X", "Y"], crf.table()).decode([emissions.double().numpy()])
    found = {(m.start, m.end, m.label): m.score for m in prediction.mentions}
    assert found == pytest.approx(expected, abs=1e-4)
