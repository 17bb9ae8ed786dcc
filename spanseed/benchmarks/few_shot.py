"""Adapt on a few labelled sentences and score on many: one row of results for each run."""

import json
import statistics
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from spanseed.engine import formats, methods, metrics
from spanseed.engine.errors import InputError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.protocols import DEFAULT_ENCODER, AdaptOptions, OnProgress, Task
from spanseed.engine.records import EntityType
from spanseed.engine.tagging import tag_documents
from spanseed.engine.tasks import read_task

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """All that decides one run's result."""

    corpus: str
    support: str  # such as "5shot"
    number: int  # of the support set
    split: str
    unlabelled: bool
    swapped_descriptions: bool
    options: AdaptOptions

    def files(self, data: Path) -> tuple[Path, Path, Path | None, Path]:
        """The support set, the types, the unlabelled text and the split to score on."""
        folder = data / self.corpus
        return (
            folder / "support" / f"{self.support}-{self.number}.conll",
            folder / "types.json",
            folder / "pool.conll" if self.unlabelled else None,
            folder / f"{self.split}.conll",
        )

    def described(self) -> Row:
        fields: Row = json.loads(json.dumps(asdict(self), default=str))
        if not self.options.start_from:
            fields["options"]["encoder"] = self.options.encoder or DEFAULT_ENCODER
        return fields


def run(data: Path, trials: list[Trial], results: Path, on_progress: OnProgress) -> Iterator[Row]:
    """Each trial's row. Those already in `results` are not run again."""
    for path in (path for trial in trials for path in trial.files(data) if path):
        path.stat()  # a missing file should show now, and not after an hour
    earlier = _read_rows(results)
    for trial in trials:
        row = next((row for row in earlier if row["trial"] == trial.described()), None)
        if row is None:
            row = {"trial": trial.described()} | _measure(data, trial, on_progress)
            with results.open("a", encoding="utf-8") as stream:
                stream.write(json.dumps(row) + "\n")
        yield row


def summary(rows: Iterable[Row]) -> Iterator[str]:
    """A line for each task, as soon as its last run is in."""
    for task, group in groupby(rows, key=lambda row: "{corpus}/{support}".format(**row["trial"])):
        runs = list(group)
        scores, seconds = [100 * row["f1"] for row in runs], [row["seconds"] for row in runs]
        spread = f" ± {statistics.stdev(scores):.1f}" if len(scores) > 1 else ""
        yield (
            f"{task}: F1 {statistics.mean(scores):.1f}{spread} "
            f"({', '.join(f'{score:.1f}' for score in scores)}), "
            f"adapting took {statistics.mean(seconds):.0f} s (at most {max(seconds):.0f} s)"
        )


def swap_descriptions(task: Task) -> Task:
    """Give each type the next one's description, to see whether descriptions matter."""
    lenders = [*task.types[1:], task.types[0]]
    pairs = zip(task.types, lenders, strict=True)
    return replace(task, types=[EntityType(own.name, other.description) for own, other in pairs])


def _measure(data: Path, trial: Trial, on_progress: OnProgress) -> Row:
    support, types, pool, split = trial.files(data)
    task = read_task(support, types, pool, ReadOptions())
    if trial.swapped_descriptions:
        task = swap_descriptions(task)
    started = time.perf_counter()
    tagger = methods.adapt(task, trial.options, on_progress)
    seconds = time.perf_counter() - started
    gold = list(formats.read(split, ReadOptions()))
    total = sum(len(document.sentences) for document in gold)
    report = metrics.score(gold, tag_documents(tagger, gold, total, on_progress))
    return asdict(report.overall) | {"seconds": round(seconds, 1)}


def _read_rows(results: Path) -> list[Row]:
    results.touch()
    rows = []
    for number, line in enumerate(results.read_text("utf-8").splitlines(), start=1):
        try:
            row = json.loads(line)
            rows.append({key: row[key] for key in ("trial", "f1", "seconds")})
        except (ValueError, KeyError, TypeError):
            raise InputError(str(results), number, "not a row of benchmark results") from None
    return rows
