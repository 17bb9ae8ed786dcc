from dataclasses import replace
from random import Random

import pytest
import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.demonstration import adapting
from spanseed.engine.methods.demonstration.retrieval import bert_scores
from spanseed.engine.methods.demonstration.selection import Drawn, combinations, single_shots
from spanseed.engine.methods.demonstration.tagger import DemonstrationTagger
from spanseed.engine.methods.demonstration.templates import render
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import Task
from spanseed.engine.records import Prediction
from tests.engine.tagging import SENTENCE, TASK, TYPES, adapt, reloaded
from tests.helpers import example

SHOT = example("[Folic acid|Drug] eased the [rash|Side effect] .")
FREQUENT = ["Took [iron|Drug]", "Had [zinc|Drug] and [pain|Symptom]", "More [zinc|Drug]"]


def brief(task=TASK, **settings):
    return adapt("demonstration", task, settings={"layers": 2, "steps": 2} | settings)


def written(shots, template="context", retrieved=False):
    return " [SEP] ".join(" ".join(part) for part in render(shots, template, retrieved=retrieved))


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("no-context", "Folic acid is Drug . [SEP] rash is Side effect ."),
        (
            "context",
            "Folic acid eased the rash . Folic acid is Drug . [SEP] "
            "Folic acid eased the rash . rash is Side effect .",
        ),
        ("lexical", "Drug eased the rash . [SEP] Folic acid eased the Side effect ."),
    ],
)
def test_entity_oriented_templates(template, text):
    assert written(single_shots([SHOT]), template) == text


def test_instance_oriented_templates():
    assert written([SHOT], "context", True) == (
        "Folic acid eased the rash . [SEP] Folic acid is Drug . rash is Side effect ."
    )
    assert written([SHOT], "lexical", True) == "Drug eased the Side effect ."


def test_the_popular_mentions_come_first_and_no_combination_twice():
    tried = combinations([example(line) for line in FREQUENT], 3, Random(0))
    assert [written(shots, "no-context") for shots in tried] == [
        "zinc is Drug . [SEP] pain is Symptom .",
        "iron is Drug . [SEP] pain is Symptom .",
    ]


def test_the_default_is_popular_with_context_and_the_model_folder_shows_it(tmp_path):
    brief(Task(TYPES, [example(line) for line in FREQUENT])).save(tmp_path / "model")
    assert checkpoint.read_manifest(tmp_path / "model").demonstration.splitlines() == [
        "Had zinc and pain zinc is Drug .",
        "Had zinc and pain pain is Symptom .",
    ]


def test_the_encoder_reads_the_demonstration_but_only_the_sentence_is_tagged():
    network = brief().network
    passages = network.batcher.passages([SENTENCE])
    suffixes = network.suffixes([single_shots([SHOT])])
    assert network.encoder.tokenizer.decode(suffixes[0]).startswith("[SEP] folic acid eased")
    shown, bare = network(passages, suffixes), network(passages, [[]])
    assert shown.shape == bare.shape == (1, len(SENTENCE), 5)
    assert not torch.allclose(shown, bare, atol=1e-3)


def test_random_shots_cover_the_types_and_change_with_sentence_and_turn():
    drawn = Drawn(single_shots(TASK.examples))
    by_sentence = drawn.choose([[str(n)] for n in range(10)], turn=0)
    by_turn = [drawn.choose([SENTENCE], turn)[0] for turn in range(10)]
    for choices in (by_sentence, by_turn):
        assert len(set(choices)) > 3
        assert {tuple(s.mentions[0].label for s in shots) for shots in choices} == {
            ("Drug", "Symptom")
        }


@pytest.mark.parametrize("selection", ["sbert", "bertscore"])
def test_retrieval_finds_the_likest_sentence_but_never_the_input_itself(selection):
    selector = brief(replace(TASK, examples=TASK.examples * 2), selection=selection).selector
    query = ["A", "nurse", "saw", "a", "rash", "on", "Friday"]
    assert selector.choose([query], 0) == [(TASK.examples[2],)]
    sentences = [list(shot.words) for shot in selector.shots]
    for words, (shot,) in zip(sentences, selector.choose(sentences, 0), strict=True):
        assert list(shot.words) != words
    lone = brief(replace(TASK, examples=TASK.examples[:1]), selection=selection).selector
    assert lone.choose([TASK.examples[0].words], 0) == [()]


def test_bert_score_by_hand():
    words = torch.tensor([[1.0, 0.0], [0.6, 0.8]])
    known = torch.tensor([[1.0, 0.0], [0.0, 1.0], [0.8, 0.6]])
    # Against the first sentence, precision is (1 + .6) / 2 and recall 1.
    # Against the second, precision is (.8 + .96) / 2 and recall (.8 + .96) / 2.
    scores = bert_scores(words, known, torch.tensor([0, 1, 1]))
    assert scores.tolist() == pytest.approx([2 * 0.8 / 1.8, 0.88])


def test_search_keeps_the_demonstration_that_does_best_on_held_out_labels(monkeypatch):
    lines = [*FREQUENT, *(f"Day {n} [zinc|Drug]" for n in range(6))]
    task, trained_on = Task(TYPES, [example(line) for line in lines]), []
    answers, fit = {e.words: e.mentions for e in task.examples}, adapting._Adaptation.fit

    def right_only_with_iron(tagger, sentences):
        assert not {e.words for e in trained_on[-1]} & set(sentences)
        helps = "iron" in written(tagger.selector.shots)
        return [Prediction(answers[words] if helps else (), 1, 0) for words in sentences]

    monkeypatch.setattr(DemonstrationTagger, "predict", right_only_with_iron)
    monkeypatch.setattr(
        adapting._Adaptation,
        "fit",
        lambda run, examples, *rest: trained_on.append(examples) or fit(run, examples, *rest),
    )
    assert "iron is Drug" in written(brief(task, selection="search").selector.shots)
    assert [len(examples) for examples in trained_on] == [6, 6, 9]


def test_search_says_when_there_is_nothing_to_search_by():
    with pytest.warns(UserWarning, match="Too few labels to search"):
        brief(replace(TASK, examples=TASK.examples[:2]), selection="search")


@pytest.mark.parametrize("selection", ["random", "sbert", "bertscore"])
def test_each_selection_is_saved_with_the_model(selection, tmp_path):
    tagger, sentences = brief(selection=selection, template="lexical"), [SENTENCE, []]
    assert reloaded(tagger, tmp_path / "model").predict(sentences) == tagger.predict(sentences)


@pytest.mark.parametrize(("count", "shown", "context"), [(3, 3, 30), (20, 20, 4), (80, 42, 0)])
def test_context_gives_way_before_types_do(count, shown, context):
    """Half the window is 256 pieces, and "[SEP] x x is 10 ." takes six."""
    names = [str(n) for n in range(10, 10 + count)]
    shots = [example(f"{'and ' * 30}[x|{name}]") for name in names]
    assert brief(steps=0).network.demonstration(shots) == [
        (*["and"] * context, "x", "x", "is", name, ".") for name in names[:shown]
    ]


def test_a_retrieved_sentence_has_no_template_without_context():
    with pytest.raises(SpanseedError, match="context or lexical"):
        brief(selection="sbert", template="no-context")
