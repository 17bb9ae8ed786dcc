from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import EntityType, Example, Mention
from spanseed.engine.sampling.episodes import EpisodeSampler

TYPES = [EntityType(name) for name in "ABCDEF"]


def sentence(number, labels):
    mentions = (Mention(n, n + 1, label) for n, label in enumerate(labels))
    return Example((*labels, str(number)), tuple(mentions))


rng = Random(0)
CORPUS = [sentence(n, rng.choices("ABCDE", k=rng.randrange(5))) for n in range(400)] * 2


@given(st.integers(1, 5), st.integers(1, 4), st.integers())
def test_both_sets_have_k_to_2k_of_each_type_and_nothing_else(ways, shots, seed):
    episode = EpisodeSampler(TYPES, CORPUS, ways=ways, shots=shots).draw(Random(seed))
    assert len(set(episode.types)) == ways
    assert not set(episode.support) & set(episode.query)
    for examples in (episode.support, episode.query):
        counts = Counter(m.label for example in examples for m in example.mentions)
        assert counts.keys() == {entity_type.name for entity_type in episode.types}
        assert all(shots <= count <= 2 * shots for count in counts.values())


def test_too_few_sentences_are_refused():
    sampler = EpisodeSampler(TYPES, [sentence(0, "AB")], ways=2, shots=1)
    with pytest.raises(SpanseedError, match="too few sentences for 2-way 1-shot"):
        sampler.draw(Random(0))
