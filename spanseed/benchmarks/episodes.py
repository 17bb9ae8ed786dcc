"""Label extension: adapt to a few new types at a time, in N-way K-shot episodes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from spanseed.benchmarks.results import Trial, digest
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.models.interfaces import Task
from spanseed.engine.records import Example
from spanseed.engine.sampling.episodes import Episode, EpisodeSampler


def trials(corpus: Path, *, split: str, ways: int, shots: int, count: int) -> list[Trial]:
    """An episode depends only on its number, so that every method meets the same ones."""
    files = (corpus / f"{split}.conll", corpus / "types.json")
    whole = read_task(*files, None, ReadOptions())
    sampler = EpisodeSampler(whole.types, whole.examples, ways=ways, shots=shots)
    name, conditions = (
        f"{corpus.name}/{ways}way-{shots}shot",
        {"split": split, "files": digest(files)},
    )
    return [
        Trial(name, number, conditions, partial(_prepare, sampler.draw(Random(number))))
        for number in range(1, count + 1)
    ]


def _prepare(episode: Episode) -> tuple[Task, Sequence[Example]]:
    return Task(episode.types, episode.support), episode.query
