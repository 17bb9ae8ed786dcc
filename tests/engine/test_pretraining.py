"""Making a start of one's own, with a tiny encoder."""

import numpy as np
import pytest
import torch

from spanseed.engine import start
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.interfaces import Task
from spanseed.engine.neural.encoder import ALL_LAYERS, Encoder
from spanseed.engine.pretraining import training
from spanseed.engine.pretraining.corpora import OPEN_CORPORA, read_corpora
from spanseed.engine.pretraining.network import StartNetwork
from spanseed.engine.pretraining.supervision import Supervision
from spanseed.engine.progress import ignore_progress
from tests.engine.tagging import SENTENCE, TYPES, adapt, reloaded
from tests.helpers import SUPPORT, document, written


@pytest.fixture
def corpora(tmp_path):
    (folder := tmp_path / "corpora").mkdir()
    (folder / "notes.conll").write_bytes(written("conll", list(map(document, SUPPORT))))
    return folder


def test_an_interrupted_run_ends_in_the_same_start_and_models_can_use_it(
    corpora, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(training, "_SAVE_EVERY", 2)
    options, steps = training.PretrainOptions(encoder=str(tiny_encoder), steps=5, device="cpu"), []

    def stop_once(progress):
        steps.append(progress.done)
        if progress.done == 3 and steps.count(3) == 1:
            raise KeyboardInterrupt

    training.pretrain(corpora, None, tmp_path / "whole", options, lambda _: None)
    with pytest.raises(KeyboardInterrupt):
        training.pretrain(corpora, None, tmp_path / "resumed", options, stop_once)
    training.pretrain(corpora, None, tmp_path / "resumed", options, stop_once)
    assert list(filter(None, steps)) == [1, 2, 3, 3, 4, 5]
    whole, resumed = (start.read(str(tmp_path / name)) for name in ("whole", "resumed"))
    assert whole.digest == resumed.digest
    assert all(np.abs(update).max() > 0 for _, update in whole.updates())

    settings = {"start": tmp_path / "whole"}
    tagger = adapt("tfp", Task(TYPES, []), encoder=str(tiny_encoder), settings=settings)
    assert reloaded(tagger, tmp_path / "model").predict([SENTENCE]) == tagger.predict([SENTENCE])


def test_lower_layers_keep_less_of_their_update(tiny_encoder):
    encoder = Encoder.load(EncoderSource(str(tiny_encoder), layers=ALL_LAYERS), ignore_progress)
    network, depth = StartNetwork(encoder, rank=2), len(encoder.layers)
    for update in network.updates:
        torch.nn.init.ones_(update.up.weight)
    weights = network.exported(torch.ones(1, encoder.width))
    kept = [weights[f"up.encoder.layer.{n}.output.dense"].mean().item() for n in range(depth)]
    assert depth > 1
    assert kept == pytest.approx(np.linspace(1 / depth, 1, depth))


def test_a_corpus_says_nothing_firm_about_a_type_that_it_does_not_mark(corpora, tmp_path):
    (file := tmp_path / "types.toml").write_text(
        'types.Drug = { names = ["drug"], parent = "Substance" }\n'
        'types.Substance = { names = ["substance"] }\n'
        'types.City = { names = ["city"] }\n'
    )
    is_of, weights = Supervision.of(*read_corpora(corpora, file))
    assert is_of[1].tolist() == [1, 1, 0, 0]  # a drug is a substance, and no city or symptom
    assert (weights[0, 0] == 1).tolist() == [True, False, False, True]


def test_a_folder_without_corpora_is_refused(tmp_path):
    with pytest.raises(SpanseedError, match=r"no \.conll file"):
        read_corpora(tmp_path, OPEN_CORPORA)
