"""What a GPU would set off, set off on the CPU."""

import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models import hardware
from spanseed.engine.neural import devices, encoder
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.training import seeded
from tests.engine.tagging import FOUND, SENTENCE, TASK, adapt, found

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


def test_every_stage_of_adapting_shrinks_its_batches(monkeypatch):
    refused = memory_for(monkeypatch, 60)
    settings = {"layers": 2, "steps": 0, "guessed_steps": 0, "min_unlabelled_words": 0}
    tagger = adapt("tfp", replace(TASK, unlabelled=[SENTENCE] * 30), settings=settings)
    assert refused
    assert len(tagger.predict([SENTENCE])) == 1


@pytest.fixture
def old_card(monkeypatch):
    """torch says that CUDA is there, and any use of it fails, as with an old driver or card."""

    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available. More advice follows.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    for name in ("_lazy_init", "get_rng_state", "manual_seed_all"):
        monkeypatch.setattr(torch.cuda, name, fail)
    monkeypatch.setattr(hardware, "_has_gpu_driver", lambda: True)
    monkeypatch.setattr(devices, "_nvidia_card", lambda: "Tesla P40, 6.1")
    monkeypatch.setattr(devices, "_trial", devices._trial.__wrapped__)


def test_seeding_for_the_cpu_touches_no_gpu(old_card):
    def drawn():
        with seeded(1, torch.device("cpu")):
            return torch.rand(1)

    assert drawn() == drawn()


def test_a_card_that_cannot_compute_is_passed_over_with_the_cure(old_card):
    assert devices.pick_device("auto").type == "cpu"
    assert re.fullmatch(
        r"The GPU \(Tesla P40\) is not used: .+pip .+cu126", hardware.unused_gpu("auto")
    )
    with pytest.raises(SpanseedError, match="Tesla P40"):
        devices.pick_device("cuda")


def test_a_torch_without_cuda_beside_a_card_says_so(old_card, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(devices, "_nvidia_card", lambda: "RTX 5070, 12.0")
    assert re.search("RTX 5070.*cannot drive it.*cu130", hardware.unused_gpu("auto"))


def test_attention_is_never_asked_for_dropout_without_gradients(monkeypatch):
    attend, asked = torch.nn.functional.scaled_dot_product_attention, set()

    def as_on_apple_gpus(query, *others, dropout_p=0.0, **options):
        asked.add((query.requires_grad, dropout_p > 0))
        return attend(query, *others, dropout_p=dropout_p, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", as_on_apple_gpus)
    adapt("tfp", settings={"steps": 1})
    assert asked == {(False, False), (True, True)}
