"""What a GPU would set off, set off on the CPU."""

import numpy as np
import pytest
import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural import encoder
from spanseed.engine.neural.encoder import Encoder
from tests.engine.tagging import FOUND, SENTENCE, adapt, found

BRIEF = {"layers": 2, "steps": 2}


def memory_for(monkeypatch, positions):
    """Returns a list that gets the size of each batch that does not fit."""
    refused, forward = [], Encoder.forward

    def limited(self, batch, prompt=None):
        if batch.ids.numel() > positions:
            refused.append(batch.ids.numel())
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return forward(self, batch, prompt)

    monkeypatch.setattr(Encoder, "forward", limited)
    return refused


def test_batches_shrink_when_memory_runs_out_and_stay_small(monkeypatch):
    tagger, sentences = adapt("tfp", settings=BRIEF), [SENTENCE, SENTENCE[:3]] * 40
    wanted = np.vstack(tagger.score_words(sentences))
    refused = memory_for(monkeypatch, 100)
    assert np.allclose(np.vstack(tagger.score_words(sentences)), wanted, atol=1e-3)
    assert (failures := len(refused)) > 0
    tagger.score_words(sentences)
    assert len(refused) == failures


def test_too_little_memory_for_one_sentence_is_a_plain_message(monkeypatch):
    tagger = adapt("tfp", settings=BRIEF)
    memory_for(monkeypatch, 5)
    with pytest.raises(SpanseedError, match="ran out of memory"):
        tagger.predict([SENTENCE])


@pytest.mark.parametrize("method", ["tfp", "quick"])
def test_mixed_precision_learns_and_tags(monkeypatch, method):
    monkeypatch.setattr(encoder, "mixed_precision", lambda _: torch.autocast("cpu", torch.bfloat16))
    settings = {"steps": 1} if method == "tfp" else {}
    assert found(adapt(method, settings=settings), SENTENCE) == FOUND
