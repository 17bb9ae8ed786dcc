"""Whether a GPU agrees with the CPU, and how fast it is. This needs no data and no network."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import TypeVar

from spanseed.benchmarks import pipeline_baseline
from spanseed.benchmarks.random_encoder import save_untrained
from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation import metrics
from spanseed.engine.models import hardware, inference
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType, Example, Mention, Status
from spanseed.engine.text.documents import from_words

_NAMES = {
    "Drug": ["aspirin", "warfarin", "heparin", "codeine", "folic acid", "insulin"],
    "Symptom": ["headache", "nausea", "skin rash", "fever", "chest pain", "dizziness"],
}
_FILLERS = "the patient was given a dose of after and then reported with in no on had , .".split()  # noqa: SIM905
_LABELLED, _UNLABELLED, _COMPARED = 25, 300, 200
_LEAST_AGREEMENT = 0.98
_WARM_UP = {"steps": 2, "guessed_steps": 2}

_Result = TypeVar("_Result")


def measure(device: str, encoder: str | None, count: int) -> Iterator[str]:
    """With no `encoder`, both sides get BERT-base with random weights. Loading is not timed."""
    yield f"On the {hardware.describe_device(device)}"
    rng = Random(0)
    labelled, texts = ([_sentence(rng) for _ in range(n)] for n in (_LABELLED, count))
    types = [EntityType(name, f"a {name}") for name in _NAMES]
    task = Task(types, labelled, [example.words for example in texts[:_UNLABELLED]])
    with TemporaryDirectory() as scratch:
        words = [word for example in labelled + texts for word in example.words]
        encoder = encoder or str(save_untrained(Path(scratch, "bert"), words, width=768, layers=12))
        options = AdaptOptions(encoder=encoder, device=device, full_precision=True)
        methods.adapt(task, replace(options, settings=_WARM_UP), ignore_progress)
        seconds, tagger = _timed(lambda: methods.adapt(task, options, ignore_progress))
        yield f"Adapting on {_LABELLED} sentences: {seconds:.1f} s"

        documents = [from_words([example], Status.UNSEEN) for example in texts]
        ours, tagged = _timed(lambda: list(inference.tag_documents(tagger, documents, device)))
        lines = [" ".join(example.words) for example in texts]
        usual = pipeline_baseline.pipeline(encoder, device)
        usual(lines[:_COMPARED])
        theirs, _ = _timed(lambda: usual(lines))
        yield (
            f"Tagging {count:,} sentences: {ours:.1f} s; the pipeline: {theirs:.1f} s; "
            f"{theirs / ours:.1f} times as fast"
        )

        tagger.save(Path(scratch, "model"))
        on_cpu = methods.load(Path(scratch, "model"), "cpu", ignore_progress, full_precision=True)
        found = [one.example_of(one.sentences[0]) for one in tagged[:_COMPARED]]
        agreement = metrics.score_examples(
            found, on_cpu.predict([e.words for e in found]), io=False
        )
    yield f"Agreement with the CPU: F1 {100 * agreement.overall.f1:.1f}"
    if agreement.overall.f1 < _LEAST_AGREEMENT:
        raise SpanseedError("This device does not agree with the CPU.")


def _sentence(rng: Random) -> Example:
    """About 25 words, as in an abstract."""
    words: list[str] = []
    mentions = []
    for label in rng.choices(list(_NAMES), k=rng.randint(1, 4)):
        words += rng.choices(_FILLERS, k=rng.randint(3, 14))
        name = rng.choice(_NAMES[label]).split()
        mentions.append(Mention(len(words), len(words) + len(name), label))
        words += name
    return Example(tuple(words), tuple(mentions))


def _timed(work: Callable[[], _Result]) -> tuple[float, _Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result
