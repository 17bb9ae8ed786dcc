"""From a teacher and texts to a student's folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

from spanseed.engine import model_card, saved_models
from spanseed.engine.classifier.folder import CONFIG, WEIGHTS, ModelFolder, StudentDetails
from spanseed.engine.distillation import export, student
from spanseed.engine.distillation.targets import targets_of
from spanseed.engine.io.files import sha256_of
from spanseed.engine.models import hardware
from spanseed.engine.models.checkpoint import read_manifest
from spanseed.engine.models.hub import locate
from spanseed.engine.models.interfaces import AdaptOptions, Tagger, Task
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.training import seeded
from spanseed.engine.progress import OnProgress, Progress, ignore_progress

_ENGLISH = "sentence-transformers/all-MiniLM-L12-v2"
_ENGLISH_SHALLOW = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYERS = {_ENGLISH: 6, _ENGLISH_SHALLOW: 6, _MULTILINGUAL: 6}
_FEED_FORWARD = {_ENGLISH: 768, _ENGLISH_SHALLOW: 768}  # half of their neurons
_MULTILINGUAL_VOCABULARY = 100_000  # mBERT has 119,547 pieces, and English encoders 50,000 at most


@dataclass(frozen=True)
class Teacher:
    tagger: Tagger
    lineage: str
    is_multilingual: bool

    @classmethod
    def of(cls, tagger: Tagger, folder: Path) -> Self:
        """`folder` is where the tagger is saved."""
        if saved_models.is_classifier(folder):
            size = ModelFolder.read(folder).vocabulary_size
        else:
            source = read_manifest(folder).encoder
            encoder, _ = locate(source.name, source.revision, ignore_progress)
            size = json.loads((encoder / CONFIG).read_bytes()).get("vocab_size", 0)
        return cls(tagger, model_card.lineage(folder), size >= _MULTILINGUAL_VOCABULARY)


def sentences_wanted(device: str) -> int:
    """Training is of a bounded length, and would not get through more."""
    return 8000 if hardware.is_cpu(device) else 50_000


@hardware.explaining_memory_errors()
def distil(
    teacher: Teacher, task: Task, folder: Path, options: AdaptOptions, on_progress: OnProgress
) -> None:
    """Write a student into the new `folder`, all but its card. The task has the teacher's types."""
    encoder = options.encoder or (_MULTILINGUAL if teacher.is_multilingual else _ENGLISH)
    device, types = pick_device(options.device), tuple(task.types)
    with seeded(options.seed, device):
        pupil = student.untrained(encoder, _LAYERS.get(encoder), types, on_progress)
        targets = targets_of(teacher.tagger, task, on_progress)
        rng, width = Random(options.seed), _FEED_FORWARD.get(encoder)
        student.teach(pupil, targets, device, rng, on_progress, feed_forward=width)
    on_progress(Progress("Saving the student"))
    export.write(pupil, folder)
    pupil.model.config.spanseed = StudentDetails(
        types=types,
        weights_sha256=sha256_of(folder / WEIGHTS),
        encoder=model_card.public_name(encoder),
        layers=pupil.model.config.num_hidden_layers,
        teacher=teacher.lineage,
        sentences=len(task.unlabelled),
        labelled=len(task.examples),
    ).model_dump(mode="json")
    pupil.model.config.save_pretrained(folder)
