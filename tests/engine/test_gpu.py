"""What only a real GPU shows. Without one, these tests are skipped."""

import numpy as np
import pytest
import torch

import spanseed
from spanseed.engine import methods
from spanseed.engine.pretraining import training
from spanseed.engine.progress import ignore_progress
from tests.engine.tagging import ENOUGH, FOUND, SENTENCE, TASK, adapt, found, reloaded
from tests.helpers import SMALL_ENCODER, SUPPORT, document, written

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def spans(tagger):
    sentences = [[], *(example.words for example in TASK.examples)]
    return [[(m.start, m.end, m.label) for m in p.mentions] for p in tagger.predict(sentences)]


@pytest.mark.parametrize("method", methods.NAMES)
def test_a_model_from_the_gpu_knows_its_examples_on_either_device(method, tmp_path):
    tagger = adapt(method, device="cuda", settings={"layers": 2} | ENOUGH[method])
    wanted = [[], *([(m.start, m.end, m.label) for m in e.mentions] for e in TASK.examples)]
    assert spans(tagger) == wanted
    assert spans(reloaded(tagger, tmp_path / "model")) == wanted
    assert spans(methods.load(tmp_path / "model", "cuda", ignore_progress)) == wanted


def test_batches_shrink_when_the_gpus_memory_runs_out():
    tagger, sentences = adapt("tfp", device="cuda"), [SENTENCE * 20] * 400
    wanted = np.exp(np.vstack(tagger.score_words(sentences))[:, :-1])
    torch.cuda.empty_cache()
    allowed, before = torch.cuda.memory_reserved() + 50e6, torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        got = np.exp(np.vstack(tagger.score_words(sentences))[:, :-1])
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > before
    assert np.allclose(got, wanted, atol=0.05)


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpora").mkdir()
    (folder / "notes.conll").write_bytes(written("conll", list(map(document, SUPPORT))))
    return folder / "notes.conll"


@pytest.mark.parametrize("method", ["tfp", "quick"])
def test_a_start_is_made_and_used_on_the_gpu(method, corpus, tmp_path):
    options = training.PretrainOptions(encoder=SMALL_ENCODER, steps=20, device="cuda")
    training.pretrain(corpus.parent, None, tmp_path / "start", options, ignore_progress)
    tagger = adapt(method, device="cuda", settings={"start": tmp_path / "start"})
    assert found(tagger, SENTENCE) == found(reloaded(tagger, tmp_path / "model"), SENTENCE) == FOUND


def test_a_student_from_the_gpu_tags_on_either_device(corpus, tmp_path):
    teacher = spanseed.adapt(corpus, encoder=SMALL_ENCODER, device="cuda")
    (texts := tmp_path / "texts.txt").write_text(text := "She took metformin and had dizziness.")
    teacher.distil(texts, tmp_path / "student", labelled=corpus)
    for device in ("cuda", "cpu"):
        entities = spanseed.load(tmp_path / "student", device=device).tag(text)
        assert [(entity.text, entity.label) for entity in entities] == FOUND
