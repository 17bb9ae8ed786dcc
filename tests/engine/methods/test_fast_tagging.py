"""The 8-bit form of TFP, against the same model in torch."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub.constants import HF_HUB_CACHE

from spanseed.engine import methods
from spanseed.engine.methods.tfp.fast import FastTagger
from spanseed.engine.models.checkpoint import read_manifest
from spanseed.engine.models.inference import Predictor
from spanseed.engine.models.interfaces import Task
from spanseed.engine.onnx import pretrained
from spanseed.engine.onnx.encoder import _distance_bias
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType
from tests.engine.tagging import FOUND, SENTENCE, TASK, TYPES, adapt, found
from tests.helpers import SMALL_ENCODER

AWKWARD = ["\u200b", "[SEP]", "x" * 5000, "💊", "Café", "布", *SENTENCE]


def both_forms(folder, task=TASK, **options):
    full = adapt("tfp", task, settings={"steps": 3}, **options)
    full.save(folder)
    return full, methods.load(folder, "cpu", ignore_progress)


def difference(full, fast, sentences):
    """In the words' probabilities, on average."""
    one, other = (np.exp(np.vstack(t.score_words(sentences))[:, :-1]) for t in (full, fast))
    return np.abs(one - other).mean()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model"


@pytest.fixture(scope="module")
def forms(folder):
    return both_forms(folder)


def test_it_scores_as_torch_does(forms):
    full, fast = forms
    assert isinstance(fast, FastTagger)
    assert found(fast, SENTENCE) == FOUND
    sentences = [AWKWARD, [], SENTENCE * 100]
    assert difference(full, fast, sentences) < 0.01
    links = (np.vstack(tagger.score_words(sentences))[:, -1] for tagger in forms)
    assert np.abs(np.subtract(*links)).mean() < 0.1


def test_it_cuts_words_as_transformers_does(forms, folder):
    vocabulary = pretrained.read(read_manifest(folder).encoder, ignore_progress).vocabulary
    assert vocabulary.pieces([AWKWARD]) == forms[0].network.encoder.pieces([AWKWARD])


def test_a_sentence_gets_the_very_same_scores_in_any_company(forms):
    others = [SENTENCE[::-1], SENTENCE * 3, ["Hello"]] * 40
    (alone,), (*_, together) = (forms[1].score_words([*o, SENTENCE]) for o in ([], others))
    assert np.array_equal(alone, together)


def test_a_prompt_longer_than_the_sentence_is_remembered(tmp_path):
    more = [EntityType(name, f"A kind of {name}.") for name in ("rock", "law", "bird", "city")]
    full, fast = both_forms(tmp_path, Task([*TYPES, *more], TASK.examples))
    assert found(fast, SENTENCE) == FOUND
    assert difference(full, fast, [SENTENCE]) < 0.02


def test_a_fresh_model_predicts_as_it_will_once_saved(tmp_path):
    fresh = adapt("tfp", settings={"steps": 1, "layers": 2}, full_precision=False)
    fresh.save(tmp_path)
    loaded = methods.load(tmp_path, "cpu", ignore_progress)
    assert isinstance(loaded, FastTagger)
    assert loaded.predict([SENTENCE]) == fresh.predict([SENTENCE])


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "mpnet", "distilbert"])
def test_other_families(family, tmp_path):
    """Random weights, large enough for a slip in positions or attention to show."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_ENCODER)
    sizes = {"hidden_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        max_position_embeddings=64,
        initializer_range=0.1,
        **sizes,
    )
    torch.manual_seed(0)
    for part in (tokenizer, transformers.AutoModelForMaskedLM.from_config(config)):
        part.save_pretrained(tmp_path / "encoder")
    full, loaded = both_forms(tmp_path / "model", encoder=str(tmp_path / "encoder"))
    assert isinstance(loaded, FastTagger) == (family != "distilbert")
    assert difference(full, loaded, [SENTENCE * 30]) < 0.01


def test_mpnets_distances_fall_into_its_own_classes():
    from transformers.models.mpnet.modeling_mpnet import MPNetEncoder

    places = torch.arange(512)
    wanted = MPNetEncoder.relative_position_bucket(places - places[:, None])
    assert np.array_equal(_distance_bias(np.arange(32.0)[:, None])[0], wanted)


def test_tagging_on_a_cpu_does_without_torch_and_without_telemetry(forms, folder, tmp_path):
    script = (
        f"import sys, spanseed; assert spanseed.load({str(folder)!r}, device='cpu').tag('aspirin');"
        "sys.exit('torch' in sys.modules)"
    )
    homes = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}
    environment = os.environ | homes | {"ORT_DISABLE_TELEMETRY": "0", "CI": ""}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
    assert list(tmp_path.iterdir()) == []  # where ONNX Runtime would keep its reports and its id


def test_a_repeated_sentence_is_read_once(forms, monkeypatch):
    read, predict = [], FastTagger.predict
    monkeypatch.setattr(FastTagger, "predict", lambda t, new: read.extend(new) or predict(t, new))
    predictor, sentences = Predictor(forms[1]), [SENTENCE, ["Hello"], SENTENCE]
    first, again = predictor.predict(sentences), predictor.predict(sentences[::-1])
    assert read == [tuple(SENTENCE), ("Hello",)]
    assert first == again == [*predict(forms[1], sentences[:2]), first[0]]
