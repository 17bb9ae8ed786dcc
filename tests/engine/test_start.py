"""The shipped start, on the real default encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest

import spanseed
from spanseed.engine import methods, start
from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.tfp.fast import FastTagger
from spanseed.engine.models import checkpoint
from spanseed.engine.models.hub import locate
from spanseed.engine.models.interfaces import DEFAULT_ENCODER, AdaptOptions, Task
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Example
from tests.engine import tagging
from tests.engine.tagging import FOUND, SENTENCE, TYPES, found, reloaded
from tests.helpers import SMALL_ENCODER, example, jsonl

DESCRIBED = Task(TYPES, [])


def adapt(method, task=DESCRIBED, **options):
    return tagging.adapt(method, task, encoder=None, **options)


@pytest.mark.parametrize("method", ["tfp", "quick"])
def test_descriptions_alone_make_a_model_that_names_its_start(method, tmp_path):
    tagger = adapt(method)
    assert found(tagger, SENTENCE) == FOUND
    assert reloaded(tagger, tmp_path).predict([SENTENCE]) == tagger.predict([SENTENCE])
    source = checkpoint.read_manifest(tmp_path).encoder
    # Saved models depend on these very weights.
    assert (source.start, source.start_digest) == ("open-corpora-1", "0aa04b96fafbf384")


def test_in_8_bits_it_scores_as_in_torch(tmp_path):
    full = adapt("tfp", tagging.TASK, settings={"steps": 2})
    full.network.vote_matrix *= 3  # so that they count for more than rounding does
    full.save(tmp_path)
    fast = methods.load(tmp_path, "cpu", ignore_progress)
    sentences = [SENTENCE, ["Dr", "ROSE", "gave", "Rose", "5", "mg", "of", "Lasix"], []]
    one, other = (np.exp(np.vstack(t.score_words(sentences))[:, :-1]) for t in (full, fast))
    assert isinstance(fast, FastTagger)
    assert np.abs(one - other).mean() < 0.01
    without_votes = np.exp(np.vstack(replace(fast, votes=None).score_words(sentences))[:, :-1])
    assert np.abs(one - other).mean() < np.abs(one - without_votes).mean() / 2


def test_a_type_without_examples_is_found_beside_one_that_has_them(tmp_path):
    (tmp_path / "a.jsonl").write_text(jsonl("He got [warfarin|Drug] .", "Try [codeine|Drug] now"))
    types = {"Drug": "A medicine.", "Country": "A sovereign state."}
    model = spanseed.adapt(tmp_path / "a.jsonl", types=types, settings={"steps": 2})
    assert [(e.text, e.label) for e in model.tag("Exports of aspirin to Brazil rose.")] == [
        ("aspirin", "Drug"),
        ("Brazil", "Country"),
    ]


def test_the_first_labels_do_not_undo_the_descriptions():
    for first in (Example(()), example("The doctor saw her ."), example("He got [zinc|Drug] .")):
        assert found(adapt("quick", Task(TYPES, [first])), SENTENCE) == FOUND


@pytest.mark.parametrize("method", ["tfp", "quick"])
def test_a_persons_labels_outweigh_the_start(method):
    drugs = ["aspirin", "warfarin", "codeine", "heparin", "insulin", "morphine"]
    contrary = [example(f"She took [{d}|Symptom] and had [pain|Drug] .") for d in drugs]
    assert found(adapt(method, Task(TYPES, contrary)), SENTENCE)[0] == ("metformin", "Symptom")


def test_the_live_model_learns_where_each_types_mentions_end():
    """A dose belongs to its drug here, while two symptoms in a row are two."""
    pairs = [("aspirin", "fever nausea"), ("warfarin", "rash cough"), ("codeine", "pain vertigo")]
    pairs += [("heparin", "cough fever"), ("insulin", "nausea rash"), ("morphine", "vertigo pain")]
    lines = [
        f"She took [{drug} {5 * n} mg|Drug] and had [{'|Symptom] ['.join(signs.split())}|Symptom] ."
        for n, (drug, signs) in enumerate(pairs, start=1)
    ]
    words = ["She", "took", "metformin", "50", "mg", "and", "had", "headache", "dizziness", "."]
    wanted = [("metformin 50 mg", "Drug"), ("headache", "Symptom"), ("dizziness", "Symptom")]
    assert found(adapt("quick"), words) != wanted
    assert found(adapt("quick", Task(TYPES, list(map(example, lines)))), words) == wanted


@pytest.mark.parametrize(("unchecked", "wanted"), [({"Symptom"}, FOUND), (set(), FOUND[:1])])
@pytest.mark.parametrize("method", ["tfp", "quick"])
def test_only_sentences_that_were_checked_for_a_type_count_against_it(method, unchecked, wanted):
    drugs_alone = [
        replace(e, mentions=[m for m in e.mentions if m.label == "Drug"], unchecked=unchecked)
        for e in tagging.TASK.examples
    ]
    assert found(adapt(method, Task(TYPES, 3 * drugs_alone)), SENTENCE) == wanted


@pytest.mark.parametrize(("method", "landmarks"), [("quick", 0), ("quick", 512), ("tfp", 4)])
def test_a_model_keeps_its_kernel(method, landmarks, tmp_path):
    tagger = adapt(method, tagging.TASK, settings={"landmarks": landmarks})
    matrix = tagger.probe.kernel_matrix if method == "quick" else tagger.network.vote_matrix
    assert found(tagger, SENTENCE) == FOUND
    assert bool(matrix.any()) == (landmarks > 0)
    assert reloaded(tagger, tmp_path).predict([SENTENCE]) == tagger.predict([SENTENCE])


def test_what_a_description_rules_out_is_not_looked_for():
    def scores(description):
        return adapt("quick", Task([EntityType("Site", description)], [])).predict([["In", "Peru"]])

    assert scores("A named place that is not a country.") == scores("A named place")


@pytest.mark.parametrize(
    "options",
    [
        {"settings": {"start": "off"}},
        {"settings": {"start": False}},
        {"settings": {"layers": 4}},
        {"encoder": SMALL_ENCODER},
        {"method": "bert-crf"},
    ],
)
def test_without_it_the_defaults_are_the_plain_ones_and_labels_are_needed(options):
    chosen = AdaptOptions(**options)
    assert methods.resolved(chosen).settings.get("score_slope", 1) == 1
    with pytest.raises(SpanseedError, match="label at least one entity"):
        methods.adapt(DESCRIBED, chosen, ignore_progress)


def test_a_copy_of_the_default_encoder_has_it_too(tiny_encoder):
    folder, _ = locate(DEFAULT_ENCODER, None, ignore_progress)
    assert methods.start_of(AdaptOptions(encoder=str(folder))) == start.SHIPPED
    assert methods.start_of(AdaptOptions(encoder=str(tiny_encoder))) == "none"


def test_a_start_that_is_missing_changed_or_unfit_is_named(tmp_path):
    with pytest.raises(SpanseedError, match="missing or damaged"):
        adapt("quick", settings={"start": tmp_path / "absent"})
    with pytest.raises(SpanseedError, match="is for sentence-transformers/all-mpnet"):
        tagging.adapt("quick", settings={"start": start.SHIPPED})
    adapt("quick").save(tmp_path / "model")
    manifest = json.loads((file := tmp_path / "model" / checkpoint.MANIFEST).read_text())
    manifest["encoder"]["start_digest"] = "0"
    file.write_text(json.dumps(manifest))
    with pytest.raises(SpanseedError, match="has changed since"):
        spanseed.load(tmp_path / "model")


def test_a_model_that_builds_on_another_inherits_its_start(tmp_path):
    adapt("quick").save(tmp_path)
    assert found(adapt("tfp", start_from=tmp_path), SENTENCE) == FOUND
