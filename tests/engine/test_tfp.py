"""TFP on a real small encoder."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

from spanseed.benchmarks.few_shot import swap_descriptions
from spanseed.engine import checkpoint, methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods import tfp
from spanseed.engine.methods.tfp import tuning
from spanseed.engine.methods.tfp.guessing import guess_labels, second_opinion
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.methods.tfp.targets import DOUBTFUL
from spanseed.engine.protocols import AdaptOptions, Task, ignore_progress
from spanseed.engine.records import EntityType, Example, Mention
from tests.helpers import SMALL_ENCODER, SUPPORT, example

TYPES = [EntityType("Drug", "A medicine."), EntityType("Symptom", "A sign of illness.")]
TASK = Task(TYPES, [example(line) for line in SUPPORT])
OPTIONS = AdaptOptions(encoder=SMALL_ENCODER, device="cpu")
SENTENCE = ["She", "took", "metformin", "and", "had", "dizziness", "."]
FOUND = [("metformin", "Drug"), ("dizziness", "Symptom")]


def adapt(task=TASK, steps=3, on_progress=ignore_progress, **options):
    settings = Settings(min_steps=steps, max_steps=steps, refresh_every=2)
    return tfp.adapt(task, replace(OPTIONS, **options), on_progress, settings)


def found(tagger, words):
    (prediction,) = tagger.predict([words])
    return [(" ".join(words[m.start : m.end]), m.label) for m in prediction.mentions]


def scores(tagger):
    return tagger.score_words([SENTENCE])[0]


@pytest.fixture(scope="module")
def progress():
    return []


@pytest.fixture(scope="module")
def tagger(progress):
    return methods.adapt(TASK, OPTIONS, progress.append)


@pytest.fixture(scope="module")
def folder(tagger, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "model"
    tagger.save(folder)
    return folder


def test_it_finds_names_that_it_has_not_seen(tagger):
    assert found(tagger, SENTENCE) == FOUND


def test_the_prototypes_are_right_before_any_training():
    assert found(adapt(steps=0), SENTENCE) == FOUND


def test_training_lowers_the_loss(tagger, progress):
    losses = [step.loss for step in progress if step.loss is not None]
    assert np.mean(losses[-10:]) < 0.7 * np.mean(losses[:10])


def test_anchors_are_read_afresh_during_training(monkeypatch):
    readings, read = [], tuning.read_anchors
    monkeypatch.setattr(
        tuning, "read_anchors", lambda *given: readings.append(read(*given)) or readings[-1]
    )
    adapt(steps=5)
    assert len(readings) == 2
    assert not torch.equal(readings[0][1:], readings[1][1:])


def test_anchors_and_words_are_read_in_each_others_context(tagger):
    network = tagger.network
    one, other = (network.read(network.passages([w])) for w in (SENTENCE, ["Hello", "there"]))
    assert not torch.allclose(one.anchors, other.anchors, atol=1e-2)
    described = replace(TASK, types=[EntityType("Drug", "A kind of rock."), TYPES[1]])
    assert not np.allclose(scores(adapt(described, 0)), scores(adapt(steps=0)), atol=1e-3)


def test_touching_mentions_come_out_as_two():
    lists = [
        "Given : [zinc|Drug] [codeine|Drug] [heparin|Drug] today",
        "On [iron|Drug] [insulin|Drug] now",
    ]
    tagger = adapt(Task(TYPES, [example(line) for line in SUPPORT + lists]), steps=40)
    assert found(tagger, ["On", "morphine", "digoxin", "now"]) == [
        ("morphine", "Drug"),
        ("digoxin", "Drug"),
    ]
    assert found(tagger, ["He", "had", "back", "pain", "."]) == [("back pain", "Symptom")]


def test_a_sentence_does_not_depend_on_its_batch(tagger):
    together = tagger.score_words([SENTENCE * 4, SENTENCE])[1]
    assert together == pytest.approx(scores(tagger), abs=1e-3)


def test_text_longer_than_the_window_is_read_to_its_end(tagger):
    words = [word.lower() for word in SENTENCE] * 200
    parts = [passage.window for passage in tagger.network.passages([words])]
    alone = [tagger.score_words([words[part.read]])[0][part.kept] for part in parts]
    assert len(parts) > 2
    assert tagger.score_words([words])[0] == pytest.approx(np.concatenate(alone), abs=1e-3)
    assert tagger.predict([words])[0].mentions[-1].start >= len(words) - len(SENTENCE)


def test_a_support_sentence_may_be_longer_than_the_window():
    long = Example(("and",) * 1500 + ("aspirin",), (Mention(1500, 1501, "Drug"),))
    assert ("aspirin", "Drug") in found(adapt(Task(TYPES, [long]), steps=1), ["and", "aspirin"])


def test_odd_words_keep_their_places(tagger):
    words = ["\u200b", "[SEP]", "x" * 5000, "💊", *SENTENCE]
    assert found(tagger, words)[-2:] == FOUND
    assert [prediction.mentions for prediction in tagger.predict([[]])] == [()]
    assert tagger.predict([]) == []


def test_the_seed_decides_the_result():
    first = scores(adapt(seed=1))
    assert np.array_equal(first, scores(adapt(seed=1)))
    assert not np.array_equal(first, scores(adapt(seed=2)))


def test_a_reloaded_model_predicts_the_same(tagger, folder):
    loaded = methods.load(folder, "cpu", ignore_progress)
    assert loaded.predict([SENTENCE]) == tagger.predict([SENTENCE])
    assert not any("embeddings" in name for name in load_file(folder / checkpoint.WEIGHTS))


def test_starting_from_a_model_takes_its_encoder_to_new_types(tagger, folder):
    task = Task([EntityType("Day")], [example("See you on [Monday|Day] then")])
    second = adapt(task, steps=0, encoder=None, start_from=folder)
    pairs = zip(*(t.network.encoder.parameters() for t in (tagger, second)), strict=True)
    assert all(torch.equal(ours, theirs) for ours, theirs in pairs)
    assert found(second, ["See", "you", "on", "Friday", "then"]) == [("Friday", "Day")]


def test_a_type_that_nobody_looked_for_is_not_unlearned():
    unmarked = [example(f"The patient had {ill} .") for ill in ("dizziness", "nausea", "fever")] * 3
    unchecked = [replace(sentence, unchecked=frozenset({"Symptom"})) for sentence in unmarked]
    words = ["The", "patient", "had", "dizziness", "."]
    assert found(adapt(Task(TYPES, [*TASK.examples, *unmarked]), steps=10), words) == []
    assert found(adapt(Task(TYPES, [*TASK.examples, *unchecked]), steps=10), words) == FOUND[1:]


def test_unlabelled_text_is_guessed_and_learned_from():
    pool = [SENTENCE, ["He", "was", "given", "heparin", "on", "Friday", "."]] * 40
    steps = []
    tagger = adapt(replace(TASK, unlabelled=pool), on_progress=steps.append)
    assert (steps[-1].stage, steps[-1].done) == ("Learning from your other texts", steps[-1].total)
    shares = [step.done for step in steps if step.total == steps[-1].total]
    assert shares == sorted(shares)
    assert found(tagger, SENTENCE) == FOUND
    guessed = guess_labels(tagger, TASK, [*pool[:2], ["He", "took", "zinc"]], ignore_progress)
    labels = sorted(mention.label for example in guessed for mention in example.mentions)
    assert labels == [DOUBTFUL, "Drug", "Drug", "Symptom"]  # the least sure drug teaches nothing


def test_the_second_opinion_follows_the_descriptions(tagger):
    reader, settings = tagger.network.encoder.original(), Settings(name_weight=0)
    task = Task([EntityType("A", "A fruit."), EntityType("B", "A rock.")], [example("x [y|A]")])
    for asked, kinds in ((task, [0, 1]), (swap_descriptions(task), [1, 0])):
        opinion = second_opinion(reader, asked, [["banana"], ["granite"]], settings)
        assert opinion.argmax(dim=1).tolist() == kinds


def test_one_label_no_description_and_a_type_without_examples():
    task = Task([EntityType("Drug"), EntityType("Unseen")], [example("She took [aspirin|Drug]")])
    assert found(adapt(task), ["She", "took", "warfarin"]) == [("warfarin", "Drug")]


@pytest.mark.parametrize(
    ("types", "line", "message"),
    [
        (["Drug"], "Nothing here", "nothing to learn from"),
        (["Drug"], "[aspirin|Drug]", "Every word is labelled"),
        (["Drug"], "a [rash|Symptom]", "labels use Symptom, but the types are Drug"),
        (["Drug", "Drug"], "a [b|Drug]", "listed twice"),
        (["Drug", *map(str, range(100))], "a [b|Drug]", "limit is 100"),
    ],
)
def test_tasks_that_cannot_be_learned(types, line, message):
    with pytest.raises(SpanseedError, match=message):
        Task([EntityType(name) for name in types], [example(line)])


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "xlm-roberta", "mpnet"])
def test_other_families_from_a_folder_with_a_short_window(family, tmp_path):
    """Random weights: this checks the wiring, such as RoBERTa's offset positions."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALL_ENCODER)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(tokenizer), max_position_embeddings=64, **sizes
    )
    for part in (tokenizer, transformers.AutoModel.from_config(config)):
        part.save_pretrained(tmp_path / "encoder")
    tagger = adapt(encoder=str(tmp_path / "encoder"))
    tagger.save(tmp_path / "model")
    long = [SENTENCE * 30]
    assert methods.load(tmp_path / "model", "cpu", ignore_progress).predict(long) == tagger.predict(
        long
    )


def edit_manifest(**changes):
    def edit(folder):
        path = folder / checkpoint.MANIFEST
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))

    return edit


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / checkpoint.MANIFEST).unlink(), "not a spanseed model"),
        (lambda folder: (folder / checkpoint.MANIFEST).write_text("{"), "damaged"),
        (lambda folder: (folder / checkpoint.WEIGHTS).write_bytes(b"cut"), "damaged"),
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


def test_an_absent_device_is_named():
    absent = "mps" if torch.cuda.is_available() else "cuda"
    with pytest.raises(SpanseedError, match=f"no {absent} device"):
        adapt(device=absent)
