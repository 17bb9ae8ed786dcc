"""Pruning the real small encoder."""

import copy

import pytest
import torch
import transformers

from spanseed.engine.distillation import casing, pruning, student
from spanseed.engine.progress import ignore_progress
from tests.engine.tagging import TYPES
from tests.helpers import SMALL_ENCODER


@pytest.fixture
def model():
    return student.untrained(SMALL_ENCODER, 2, tuple(TYPES), ignore_progress).model.eval()


def batch(seed):
    ids = torch.randint(2000, 2100, (48, 24), generator=torch.Generator().manual_seed(seed))
    return ids, torch.ones_like(ids)


@torch.no_grad()
def states(model):
    return model.base_model(*batch(0)).last_hidden_state


def test_the_neurons_that_stay_do_much_of_the_work_of_those_that_go(model):
    before, cut = states(model), copy.deepcopy(model)
    for layer in cut.base_model.encoder.layer:
        layer.output.dense.weight.data[:, 768:] = 0
    pruning.prune(model, map(batch, (1, 2, 3)), 768)
    assert (states(model) - before).norm() < (states(cut) - before).norm() / 3


def test_a_pruned_model_is_an_ordinary_one(model, tmp_path):
    pruning.prune(model, [batch(1)], 100)
    casing.merge(model)
    model.save_pretrained(tmp_path)
    loaded = transformers.AutoModelForTokenClassification.from_pretrained(tmp_path)
    assert loaded.base_model.encoder.layer[1].output.dense.in_features == 100
    assert torch.allclose(states(loaded), states(model), atol=1e-4)
