"""A small task, and short ways to adapt a real small encoder to it."""

from spanseed.engine import methods
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType
from tests.helpers import SMALL_ENCODER, SUPPORT, example

TYPES = [EntityType("Drug", "A medicine."), EntityType("Symptom", "A sign of illness.")]
TASK = Task(TYPES, [example(line) for line in SUPPORT])
SENTENCE = ["She", "took", "metformin", "and", "had", "dizziness", "."]
FOUND = [("metformin", "Drug"), ("dizziness", "Symptom")]
# Enough for two layers to learn six sentences.
ENOUGH = {
    "tfp": {"steps": 5},
    "quick": {},
    "tfp-paper": {"steps": 60, "learning_rate": 5e-4},
    "demonstration": {"steps": 30},
    "bert-crf": {"steps": 30},
    "structshot": {},
    "nnshot": {},
}


def adapt(method, task=TASK, on_progress=ignore_progress, *, settings=(), **options):
    options = {"encoder": SMALL_ENCODER, "device": "cpu", "full_precision": True} | options
    chosen = AdaptOptions(method=method, settings=dict(settings), **options)
    return methods.adapt(task, chosen, on_progress)


def reloaded(tagger, folder):
    tagger.save(folder)
    return methods.load(folder, "cpu", ignore_progress, full_precision=True)


def found(tagger, words):
    (prediction,) = tagger.predict([words])
    return [(" ".join(words[m.start : m.end]), m.label) for m in prediction.mentions]
