"""What the student reads in place of the plain targets."""

from collections import Counter
from itertools import chain, islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.distillation.augmentation import with_mentions_replaced
from spanseed.engine.distillation.targets import targets_of
from spanseed.engine.models.interfaces import Task
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Mention, Prediction
from spanseed.engine.text.tag_schemes import to_mentions
from tests.helpers import example

TYPES, TAGS = [EntityType("A"), EntityType("B")], ["O", "B-A", "B-B", "I-A", "I-B"]
PARTS = ["and", "so", "[zinc|A]", "[folic acid|A]", "[rash|B]", "[a dry cough|B]"]


class FirstWordIsB:
    def predict(self, sentences):
        return [Prediction((Mention(0, 1, "B", 0.8),), 0.8, 0.0)] * len(sentences)


def targets(lines, unlabelled=()):
    task = Task(TYPES, list(map(example, lines)), unlabelled)
    return targets_of(FirstWordIsB(), task, ignore_progress)


def marked(target):
    words = list(target.words)
    for m in reversed(to_mentions([TAGS[state] for state in target.chances.argmax(axis=1)])):
        words[m.start : m.end] = [f"[{' '.join(words[m.start : m.end])}|{m.label}]"]
    return words


@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1, max_size=6), min_size=1, max_size=5))
def test_a_mention_gives_way_only_to_a_whole_one_of_its_type(lines):
    lines = [[*line, "."] for line in lines]
    epoch = next(with_mentions_replaced(targets(map(" ".join, lines)), Random(0)))
    for line, target in zip(lines, epoch, strict=True):
        assert np.allclose(target.chances.sum(axis=1), np.ones(len(target.words)))
        for old, new in zip(line, marked(target), strict=True):
            assert new == old or (new[-3:] == old[-3:] and new in chain(*lines))


def test_a_rare_phrase_is_drawn_as_often_as_a_common_one():
    epochs = with_mentions_replaced(targets(["[zinc|A] ."] * 99 + ["[iron|A] ."]), Random(0))
    drawn = Counter(target.words[0] for epoch in islice(epochs, 40) for target in epoch)
    assert drawn["iron"] / drawn.total() == pytest.approx(0.75 * 0.01 + 0.25 * 0.5, abs=0.03)


def test_a_phrase_that_a_person_retyped_is_replaced_as_her_type():
    *_, taught = targets(["[zinc|A] helps"] * 3, [("zinc", "again")])
    assert [(m.start, m.end, m.label) for m in taught.mentions] == [(0, 1, "A")]
