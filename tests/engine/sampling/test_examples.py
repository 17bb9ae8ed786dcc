import random
from itertools import islice

from spanseed.engine.sampling.examples import batches, covering_sample, varied_examples
from tests.helpers import example


def test_a_sample_keeps_the_rare_type():
    rare = example("a [b|Rare]")
    sample = covering_sample([example("a [b|Common]")] * 500 + [rare], 10, random.Random(0))
    assert rare in sample
    assert len(sample) == 5


def test_mentions_are_swapped_only_within_their_type():
    examples = [example("take [folic acid|Drug] for [pain|Ill]"), example("[zinc|Drug] helps")]
    assert set(islice(varied_examples(examples, 0.5, random.Random(0)), 100)) == {
        *examples,
        example("take [zinc|Drug] for [pain|Ill]"),
        example("[folic acid|Drug] helps"),
    }


def test_batches_count_each_sentences_overhead():
    stream = varied_examples([example("a [b|X]")], 0, random.Random(0))
    assert [len(next(batches(stream, 12, extra, random.Random(0)))) for extra in (0, 4)] == [6, 2]
