"""A real teacher and a real student, and the ways in which each is taken away."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count, islice, product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import spanseed
from spanseed.engine.classifier.folder import ModelFolder
from spanseed.engine.classifier.tagger import ClassifierTagger
from spanseed.engine.distillation.targets import targets_of
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models import inference
from spanseed.engine.models.interfaces import Task
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Mention, Prediction
from tests.helpers import SMALL_ENCODER, SUPPORT, example, jsonl

DRUGS = ["metformin", "heparin", "codeine", "Insulin", "morphine"]
SYMPTOMS = ["dizziness", "fever", "nausea", "a cough"]
TEXTS = [f"Zyxwell took {drug} and had {symptom}." for drug, symptom in product(DRUGS, SYMPTOMS)]
TYPES = {"Drug": "A medicine.", "Side effect": "A symptom | or a sign."}
SENTENCE = "She took heparin and had fever."
FOUND = [("heparin", "Drug"), ("fever", "Side effect")]


def pairs(entities):
    return [(entity.text, entity.label) for entity in entities]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("distil")
    labelled = [line.replace("Symptom", "Side effect") for line in SUPPORT]
    (home / "support.jsonl").write_text(jsonl(*labelled))
    (home / "own.jsonl").write_text(jsonl(*labelled, "He took codeine and had [soup|Drug]."))
    (home / "check.jsonl").write_text(
        jsonl(*["Zyxwell took [metformin|Drug] and had [fever|Side effect]."] * 20)
    )
    (home / "texts.txt").write_text("\n".join(TEXTS))
    teacher = spanseed.adapt(
        home / "support.jsonl", types=TYPES, encoder=SMALL_ENCODER, method="quick"
    )
    teacher.distil(
        home / "texts.txt",
        home / "student",
        labelled=home / "own.jsonl",
        check=home / "check.jsonl",
    )
    return home / "student"


def test_the_student_learns_and_a_person_outranks_the_teacher(folder):
    for full_precision in (False, True):
        student = spanseed.load(folder, full_precision=full_precision)
        assert student.types == TYPES
        assert pairs(student.tag(SENTENCE)) == FOUND
        assert pairs(student.tag("He took codeine and had soup.")) == [("soup", "Drug")]


@pytest.mark.parametrize(
    ("second_word", "expected"),
    [  # its probabilities of O, B-Drug, B-Side effect, I-Drug and I-Side effect
        ([0.01, 0.70, 0.01, 0.27, 0.01], [(0, 2, "Drug")]),
        ([0.01, 0.95, 0.01, 0.02, 0.01], [(0, 1, "Drug"), (1, 2, "Drug")]),
        ([0.01, 0.01, 0.60, 0.37, 0.01], [(0, 2, "Drug")]),
        ([0.01, 0.01, 0.90, 0.07, 0.01], [(0, 1, "Drug"), (1, 2, "Side effect")]),
    ],
)
def test_a_student_cuts_a_mention_in_two_only_where_it_is_sure(folder, second_word, expected):
    backend = SimpleNamespace(
        room=2,
        pieces=lambda sentences: [[[0], [0]]],
        logits=lambda inputs: [np.log([[0.01, 0.96, 0.01, 0.01, 0.01], second_word])],
    )
    (found,) = ClassifierTagger(ModelFolder.read(folder), backend).predict([("zinc", "oxide")])
    assert [(m.start, m.end, m.label) for m in found.mentions] == expected


def test_the_plain_pipeline_and_the_onnx_file_need_no_spanseed(folder):
    script = f"""
import sys; sys.modules["spanseed"] = None
import os; os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import numpy, onnxruntime, transformers
tag = transformers.pipeline("token-classification", sys.argv[1], aggregation_strategy="first")
print([(e["word"], e["entity_group"]) for e in tag({SENTENCE!r})])
inputs = tag.tokenizer(["Two LENGTHS", {SENTENCE!r}, "x"], padding=True, return_tensors="pt")
feed = {{name: inputs[name].numpy() for name in ("input_ids", "attention_mask")}}
(logits,) = onnxruntime.InferenceSession(sys.argv[1] + "/onnx/model.onnx").run(None, feed)
assert numpy.allclose(logits, tag.model(**inputs).logits.detach(), atol=0.02)
"""
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
    assert done.stdout.strip() == "[('heparin', 'Drug'), ('fever', 'Side_effect')]", done.stderr
    assert done.returncode == 0, done.stderr


def test_the_folder_has_a_card_and_none_of_the_texts_or_paths(folder):
    card = (folder / "README.md").read_text()
    assert "| Side effect | A symptom \\| or a sign. |" in card
    assert re.search(r"On 20 check sentences.*All types \| 100.0%.*Its teacher.*Apache", card, re.S)
    assert f"on {len(TEXTS) - 1} sentences" in card  # one of the texts is a check sentence
    for file in filter(Path.is_file, folder.rglob("*")):
        assert not re.search(
            rb"(?i:zyxwell)|site-packages|" + re.escape(bytes(folder.parent)), file.read_bytes()
        )


def test_only_a_students_folder_is_replaced(folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SpanseedError, match="choose a new folder"):
        spanseed.load(folder).save(tmp_path)


def test_weights_that_were_trained_further_are_used_and_not_the_old_onnx_file(folder, tmp_path):
    import transformers

    shutil.copytree(folder, tmp_path / "more")
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    model.classifier.bias.data[0] += 100
    model.save_pretrained(tmp_path / "more")
    assert spanseed.load(tmp_path / "more").tag(SENTENCE) == []


def test_another_teams_model_with_another_tag_scheme(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "theirs", ignore=shutil.ignore_patterns("onnx"))
    config = json.loads((folder / "config.json").read_text())
    config |= {
        "id2label": dict(enumerate(["O", "I-MED", "S-AE", "I-MED", "E-AE"])),
        "spanseed": None,
    }
    (tmp_path / "theirs" / "config.json").write_text(json.dumps(config))
    model = spanseed.load(tmp_path / "theirs")
    assert (list(model.types), pairs(model.tag(SENTENCE))) == (
        ["MED", "AE"],
        [("heparin", "MED"), ("fever", "AE")],
    )
    assert len(model.tag("She took heparin and " * 400)) > 300  # in several windows


def test_an_encoder_is_no_tagger():
    with pytest.raises(SpanseedError, match="not a token-classification model"):
        spanseed.load(SMALL_ENCODER)


def test_tag_many_streams_and_agrees_with_tag(folder):
    student = spanseed.load(folder)
    endless = (f"{SENTENCE} It was day {day}." * (day % 3) for day in count())
    first = list(islice(student.tag_many(endless), 3))
    assert first == [student.tag(f"{SENTENCE} It was day {day}." * day) for day in range(3)]
    lowest = min(entity.score for entity in student.tag(SENTENCE))
    assert len(student.tag(SENTENCE, min_confidence=np.nextafter(lowest, 1))) == 1


def test_an_interrupted_run_resumes(folder, tmp_path, monkeypatch):
    source, out = tmp_path / "texts.txt", tmp_path / "out.parquet"
    source.write_text("\n".join(f"She took heparin on day {day}." for day in range(1300)))
    student, predict, asked = spanseed.load(folder), inference.Predictor.predict, []

    def interrupted(self, sentences):
        asked.append(len(sentences))
        if len(asked) == 2:
            raise KeyboardInterrupt
        return predict(self, sentences)

    student.tag_file(source, tmp_path / "whole.parquet", lines=True)
    monkeypatch.setattr(inference.Predictor, "predict", interrupted)
    with pytest.raises(KeyboardInterrupt):
        student.tag_file(source, out, lines=True)
    with (journal := tmp_path / "out.parquet.resume").open("a") as stream:
        stream.write("[[[0, 1")  # as a power cut leaves it
    assert not out.exists()
    student.tag_file(source, out, lines=True)
    assert sum(asked[2:]) == 1300 - asked[0]
    assert out.read_bytes() == (tmp_path / "whole.parquet").read_bytes()
    assert not journal.exists()


def test_spacy_batches_and_keeps_the_model(folder, tmp_path):
    import spacy

    shutil.copytree(folder, tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "WHO", "pattern": w} for w in ("She", "fever")]
    )
    nlp.add_pipe("spanseed", config={"model": str(tmp_path / "model")})
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    loaded = spacy.load(tmp_path / "pipeline")
    assert loaded.pipe_labels["spanseed"] == nlp.pipe_labels["spanseed"] != []
    empty, doc = loaded.pipe(["", SENTENCE])
    assert [(ent.text, ent.label_) for ent in [*empty.ents, *doc.ents]] == [("She", "WHO"), *FOUND]
    assert len(doc.spans["spanseed"].attrs["scores"]) == 2


def test_spacy_may_probe_the_component_before_it_has_a_model(tmp_path):
    """`spacy.load` does, in an order that changes from process to process."""
    import spacy

    component = spacy.blank("en").add_pipe("spanseed", config={"model": str(tmp_path / "gone")})
    public = {name: getattr(component, name) for name in dir(component) if name[0] != "_"}
    assert public["labels"] == ()
    assert "model" not in public  # spaCy would take it for one of Thinc's


def test_the_teacher_speaks_only_where_no_person_has():
    class Teacher:
        def predict(self, sentences):
            guess = Prediction((Mention(0, 1, "A", 0.8), Mention(1, 2, "B", 0.6)), 0.6, 0.0)
            return [guess] * len(sentences)

    partly = replace(example("x y [z|A]"), unchecked=frozenset("B"))
    task = Task([EntityType("A"), EntityType("B")], [partly], [("p", "z")])
    labelled, taught = (
        t.chances.round(1).tolist() for t in targets_of(Teacher(), task, ignore_progress)
    )
    assert np.allclose(labelled, [[1, 0, 0, 0, 0], [0.4, 0, 0.6, 0, 0], [0, 1, 0, 0, 0]])
    assert np.allclose(taught, [[0.2, 0.8, 0, 0, 0], [0.3, 0.7, 0, 0, 0]])
