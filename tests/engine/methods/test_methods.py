"""What every method promises, on a real small encoder."""

import json
import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import Task
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Example, Mention
from tests.engine.tagging import ENOUGH, SENTENCE, TASK, TYPES, adapt, found, reloaded
from tests.helpers import SMALL_ENCODER, example


def brief(method, *arguments, **options):
    steps = {"steps": 1} if "steps" in ENOUGH[method] else {}
    return adapt(method, *arguments, settings={"layers": 2} | steps, **options)


def encoder_of(tagger):
    network = next(part for part in vars(tagger).values() if isinstance(part, torch.nn.Module))
    return next(part for part in network.modules() if isinstance(part, Encoder))


@pytest.fixture(scope="module", params=methods.NAMES)
def method(request):
    return request.param


@pytest.fixture(scope="module")
def tagger(method):
    return adapt(method, settings={"layers": 2} | ENOUGH[method])


@pytest.fixture(scope="module")
def folder(tagger, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "model"
    tagger.save(folder)
    return folder


def test_it_learns_its_examples(tagger):
    assert list(tagger.types) == TYPES
    predictions = tagger.predict([sentence.words for sentence in TASK.examples])
    for sentence, prediction in zip(TASK.examples, predictions, strict=True):
        assert tuple(replace(m, score=None) for m in prediction.mentions) == sentence.mentions


def test_predictions_are_well_formed_for_any_words(tagger):
    sentences = [["\u200b", "[SEP]", "x" * 5000, "💊", *SENTENCE], [], ["."], SENTENCE * 100]
    for words, prediction in zip(sentences, tagger.predict(sentences), strict=True):
        edges = [0, *(edge for m in prediction.mentions for edge in (m.start, m.end)), len(words)]
        assert all(left <= right for left, right in pairwise(edges))
        assert all(prediction.confidence <= m.score <= 1 for m in prediction.mentions)
        assert 0 <= prediction.confidence <= 1
        assert prediction.uncertainty >= 0
    assert tagger.predict([]) == []


def test_a_sentence_does_not_depend_on_its_batch(tagger):
    (alone,), (_, together) = tagger.predict([SENTENCE]), tagger.predict([SENTENCE * 4, SENTENCE])
    assert together.confidence == pytest.approx(alone.confidence, abs=1e-3)
    assert together.uncertainty == pytest.approx(alone.uncertainty, abs=1e-3)


def test_a_reloaded_model_predicts_the_same(tagger, folder):
    loaded = methods.load(folder, "cpu", ignore_progress, full_precision=True)
    assert loaded.predict([SENTENCE]) == tagger.predict([SENTENCE])
    assert not any("embeddings" in name for name in load_file(folder / checkpoint.WEIGHTS))


def test_the_same_seed_gives_the_same_model(method):
    first, again, other = (brief(method, seed=seed).predict([SENTENCE]) for seed in (1, 1, 2))
    assert first == again
    assert (first != other) == ("steps" in ENOUGH[method])


def test_the_callback_can_cancel(method):
    def cancel(progress):
        if progress.done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        brief(method, TASK, cancel)


def test_a_long_example_no_description_and_a_type_without_examples(method):
    long = Example(("and",) * 700 + ("aspirin",), (Mention(700, 701, "Drug"),))
    tagger = brief(method, Task([EntityType("Drug"), EntityType("Unseen")], [long]))
    assert 0 <= tagger.predict([SENTENCE])[0].confidence <= 1


@pytest.mark.parametrize("heir", ["tfp", "nnshot"])
def test_another_method_takes_over_the_encoder_and_keeps_it(heir, tagger, folder, tmp_path):
    """These two train fewer layers than some, and must still store all that they inherit."""
    task = Task([EntityType("Day")], [example("See you on [Monday|Day] then")])
    settings = {"steps": 0, "trained_share": 0.5} if heir == "tfp" else {}
    second = adapt(heir, task, encoder=None, start_from=folder, settings=settings)
    second = reloaded(second, tmp_path / "second")
    pairs = zip(encoder_of(tagger).parameters(), encoder_of(second).parameters(), strict=True)
    assert all(torch.equal(ours.half(), theirs.half()) for ours, theirs in pairs)
    assert found(second, ["See", "you", "on", "Friday", "then"]) == [("Friday", "Day")]


def test_a_type_that_nobody_looked_for_is_not_unlearned(method):
    words = TASK.examples[0].words
    unchecked = Example(words, TASK.examples[0].mentions[:1], frozenset({"Symptom"}))
    task = Task(TYPES, [*[unchecked] * 4, *TASK.examples])
    tagger = adapt(method, task, settings={"layers": 2} | ENOUGH[method])
    assert found(tagger, words) == [("aspirin", "Drug"), ("headache", "Symptom")]


def test_a_type_added_after_all_the_labels_takes_no_words(method):
    examples = [replace(sentence, unchecked=frozenset({"Late"})) for sentence in TASK.examples]
    task = Task([*TYPES, EntityType("Late")], examples)
    tagger = adapt(method, task, settings={"layers": 2} | ENOUGH[method])
    assert found(tagger, TASK.examples[0].words) == [("aspirin", "Drug"), ("headache", "Symptom")]
    assert found(tagger, TASK.examples[-1].words) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [({"encoder": "other"}, "was made with"), ({"settings": {"layers": 5}}, "can only be 2")],
)
def test_an_earlier_model_decides_the_encoder(method, folder, options, message):
    with pytest.raises(SpanseedError, match=message):
        adapt(method, start_from=folder, **options)


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "mpnet"])
def test_other_families_from_a_folder_with_a_short_window(method, family, tmp_path):
    """Random weights: this checks the wiring, such as RoBERTa's offset positions."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_ENCODER)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(tokenizer), max_position_embeddings=64, **sizes
    )
    for part in (tokenizer, transformers.AutoModel.from_config(config)):
        part.save_pretrained(tmp_path / "encoder")
    tagger, long = brief(method, encoder=str(tmp_path / "encoder")), [SENTENCE * 30]
    assert reloaded(tagger, tmp_path / "model").predict(long) == tagger.predict(long)


def edit_manifest(**changes):
    def edit(folder):
        path = folder / checkpoint.MANIFEST
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return edit


def drop_a_tensor(folder):
    stored = load_file(folder / checkpoint.WEIGHTS)
    kept = {name: tensor.clone() for name, tensor in sorted(stored.items())[:-1]}
    save_file(kept, folder / checkpoint.WEIGHTS)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / checkpoint.MANIFEST).unlink(), "not a spanseed model"),
        (lambda folder: (folder / checkpoint.MANIFEST).write_text("{"), "damaged"),
        (lambda folder: (folder / checkpoint.WEIGHTS).write_bytes(b"cut"), "damaged"),
        (drop_a_tensor, "damaged"),
        (edit_manifest(details={}), "damaged"),
        (edit_manifest(types=[{"name": "Only"}]), "damaged"),
        (edit_manifest(format=99), "newer spanseed"),
        (edit_manifest(encoder={"name": SMALL_ENCODER, "fingerprint": "0"}), "has changed"),
    ],
)
def test_a_bad_model_folder_gets_a_plain_message(folder, tmp_path, damage, message):
    copy = shutil.copytree(folder, tmp_path / "copy")
    damage(copy)
    with pytest.raises(SpanseedError, match=message):
        methods.load(copy, "cpu", ignore_progress)


def test_saving_never_replaces_other_files(tagger, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(SpanseedError, match="something other than a model"):
        tagger.save(tmp_path)
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_training_that_breaks_down_gives_no_model():
    with pytest.raises(SpanseedError, match="lower learning rate"):
        adapt("bert-crf", settings={"layers": 1, "steps": 5, "learning_rate": 1e30})


def test_an_absent_device_is_named(method):
    absent = "mps" if torch.cuda.is_available() else "cuda"
    with pytest.raises(SpanseedError, match=f"no {absent} device"):
        brief(method, device=absent)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layer": 2}, "no setting “layer”; it has .*layers"),
        ({"layers": "0"}, "layers cannot be “0”. Input should be greater than 0"),
        ({"layers": "many"}, "layers cannot be “many”"),
    ],
)
def test_a_faulty_setting_is_named(method, settings, message):
    with pytest.raises(SpanseedError, match=message):
        adapt(method, settings=settings)
