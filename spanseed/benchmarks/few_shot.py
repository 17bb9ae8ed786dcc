"""Adapt on a corpus's fixed support sets, and score on one of its splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from spanseed.benchmarks.results import Trial, digest
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.models.interfaces import Task
from spanseed.engine.records import EntityType, Example

NO_SUPPORT = "none"  # as in "conll03/none": the types' descriptions alone


@dataclass(frozen=True, kw_only=True)
class FewShot:
    data: Path
    tasks: Sequence[str]  # such as "conll03/5shot"
    sets: Sequence[int]
    split: str
    unlabelled: bool
    swapped_descriptions: bool

    def trials(self) -> list[Trial]:
        """Reads every file, so that a missing one shows now and not after an hour."""
        return [
            Trial(task, number, self._conditions(task, number), partial(self._read, task, number))
            for task in dict.fromkeys(self.tasks)
            for number in dict.fromkeys(self.sets)
        ]

    def _conditions(self, task: str, number: int) -> dict[str, Any]:
        return {
            "split": self.split,
            "unlabelled": self.unlabelled,
            "swapped_descriptions": self.swapped_descriptions,
            "files": digest(filter(None, self._files(task, number))),
        }

    def _files(self, task: str, number: int) -> tuple[Path | None, Path, Path | None, Path]:
        """The support set, the types, the unlabelled text and the split to score on."""
        corpus, support = corpus_and_support(task)
        folder = self.data / corpus
        return (
            None if support == NO_SUPPORT else folder / "support" / f"{support}-{number}.conll",
            folder / "types.json",
            folder / "pool.conll" if self.unlabelled else None,
            folder / f"{self.split}.conll",
        )

    def _read(self, name: str, number: int) -> tuple[Task, Sequence[Example]]:
        support, types, pool, split = self._files(name, number)
        task = read_task(support, types, pool, ReadOptions())
        gold = read_task(split, types, None, ReadOptions()).examples
        return swap_descriptions(task) if self.swapped_descriptions else task, gold


def corpus_and_support(task: str) -> tuple[str, str]:
    corpus, _, support = task.rpartition("/")
    if not corpus:
        raise SpanseedError(f"Write a task as CORPUS/SUPPORT, such as {task}/5shot.")
    return corpus, support


def swap_descriptions(task: Task) -> Task:
    """Give each type the next one's description, to see whether descriptions matter."""
    lenders = [*task.types[1:], task.types[0]]
    pairs = zip(task.types, lenders, strict=True)
    return replace(task, types=[EntityType(own.name, other.description) for own, other in pairs])
