"""Label extension: adapt to a few new types at a time, in N-way K-shot episodes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from spanseed.benchmarks.results import Trial
from spanseed.engine.episodes import Episode, EpisodeSampler
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.protocols import AdaptOptions, Task
from spanseed.engine.records import Example
from spanseed.engine.tasks import read_task


def draw(corpus: Path, *, split: str, ways: int, shots: int, count: int) -> list[Episode]:
    """An episode depends only on its number, so that every method meets the same ones."""
    whole = read_task(corpus / f"{split}.conll", corpus / "types.json", None, ReadOptions())
    sampler = EpisodeSampler(whole.types, whole.examples, ways=ways, shots=shots)
    return [sampler.draw(Random(number)) for number in range(1, count + 1)]


def trials(
    name: str, split: str, episodes: Sequence[Episode], options: AdaptOptions
) -> list[Trial]:
    return [
        Trial(name, number, options, {"split": split}, partial(_prepare, episode))
        for number, episode in enumerate(episodes, start=1)
    ]


def _prepare(episode: Episode) -> tuple[Task, Sequence[Example]]:
    return Task(episode.types, episode.support), episode.query
