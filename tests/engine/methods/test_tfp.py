"""TFP on a real small encoder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from spanseed.benchmarks.few_shot import swap_descriptions
from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.methods.tfp.self_training import pseudo_label, rescore_names
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.models.interfaces import Task
from spanseed.engine.neural.targets import DOUBTFUL
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Example, Mention
from tests.engine import tagging
from tests.engine.tagging import FOUND, SENTENCE, TASK, TYPES, found
from tests.helpers import SUPPORT, example


def adapt(task=TASK, steps=3, on_progress=ignore_progress):
    return tagging.adapt("tfp", task, on_progress, settings={"steps": steps, "refresh_every": 2})


def scores(tagger):
    return tagger.score_words([SENTENCE])[0]


@pytest.fixture(scope="module")
def progress():
    return []


@pytest.fixture(scope="module")
def tagger(progress):
    return tagging.adapt("tfp", TASK, progress.append)


def test_it_finds_names_that_it_has_not_seen(tagger):
    assert found(tagger, SENTENCE) == FOUND


def test_the_prototypes_are_right_before_any_training():
    assert found(adapt(steps=0), SENTENCE) == FOUND


def test_training_lowers_the_loss(tagger, progress):
    losses = [step.loss for step in progress if step.loss is not None]
    assert np.mean(losses[-10:]) < 0.7 * np.mean(losses[:10])


def test_anchors_are_read_afresh_during_training(monkeypatch):
    readings, read = [], Network.read_anchors
    monkeypatch.setattr(
        Network,
        "read_anchors",
        lambda network, types: read(network, types) or readings.append(network.anchors),
    )
    adapt(steps=5)
    assert len(readings) == 3
    assert not torch.equal(readings[0][1:], readings[1][1:])


def test_anchors_and_words_are_read_in_each_others_context(tagger):
    network = tagger.network
    one, other = (
        network.read(network.batcher.passages([w])) for w in (SENTENCE, ["Hello", "there"])
    )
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


def test_text_longer_than_the_window_is_read_to_its_end(tagger):
    words = [word.lower() for word in SENTENCE] * 200
    parts = [passage.window for passage in tagger.network.batcher.passages([words])]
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
    guessed = pseudo_label(tagger, TASK, [*pool[:2], ["He", "took", "zinc"]], ignore_progress)
    labels = sorted(mention.label for example in guessed for mention in example.mentions)
    assert labels == [DOUBTFUL, "Drug", "Drug", "Symptom"]  # the least sure drug teaches nothing


@pytest.mark.parametrize(("examples", "matters"), [(1, True), (5, False)])
def test_descriptions_decide_until_there_are_enough_examples(examples, matters):
    types = [EntityType("A", "A fruit, such as a plum."), EntityType("B", "A rock or mineral.")]
    task = Task(types, [example(f"I saw [it|{t.name}] there") for t in types] * examples)

    def lean_to_a(asked):
        tagger = adapt(asked, steps=0)
        fruit, rock = tagger.score_words([["I", "saw", w, "there"] for w in ("banana", "granite")])
        return (fruit[2, 1] - fruit[2, 2]) - (rock[2, 1] - rock[2, 2])

    assert (lean_to_a(task) > 1, lean_to_a(swap_descriptions(task)) < -1) == (matters, matters)


@pytest.mark.parametrize(
    ("words", "steps", "rate", "balance"),
    [(200, 35, 6e-5, 1), (1500, 52, 6e-5, 1), (2250, 117, 8e-5, 0.75), (9000, 400, 1e-4, 0.5)],
)
def test_training_follows_from_the_amount_of_data(words, steps, rate, balance):
    settings = Settings().for_amount(words)
    assert settings.steps_for(words / settings.batch_words) == steps
    assert (settings.learning_rate, settings.balance) == pytest.approx((rate, balance))


def test_the_rescore_names_follows_the_descriptions(tagger):
    reader, settings = tagger.network.encoder.original(), Settings(name_weight=0)
    task = Task([EntityType("A", "A fruit."), EntityType("B", "A rock.")], [example("x [y|A]")])
    for asked, kinds in ((task, [0, 1]), (swap_descriptions(task), [1, 0])):
        opinion = rescore_names(reader, asked, [["banana"], ["granite"]], settings)
        assert opinion.argmax(dim=1).tolist() == kinds


def test_one_label_no_description_and_a_type_without_examples():
    task = Task([EntityType("Drug"), EntityType("Unseen")], [example("She took [aspirin|Drug]")])
    assert found(adapt(task), ["She", "took", "warfarin"]) == [("warfarin", "Drug")]


@pytest.mark.parametrize(
    ("types", "line", "message"),
    [
        ([], "Nothing here", "nothing to learn from"),
        (["Drug"], "[aspirin|Drug]", "Every word is labelled"),
        (["Drug"], "a [rash|Symptom]", "labels use Symptom, but the types are Drug"),
        (["Drug", "Drug"], "a [b|Drug]", "listed twice"),
        (["Drug", *map(str, range(100))], "a [b|Drug]", "limit is 100"),
    ],
)
def test_tasks_that_cannot_be_learned(types, line, message):
    with pytest.raises(SpanseedError, match=message):
        Task([EntityType(name) for name in types], [example(line)])
