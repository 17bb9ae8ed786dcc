"""The results file: one row for each run, which is also how a benchmark resumes."""

import hashlib
import json
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from spanseed.engine import methods
from spanseed.engine.errors import InputError
from spanseed.engine.evaluation import metrics
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example, Prediction

_CHUNK_SENTENCES = 256
_MOST_RUNS_LISTED = 5


@dataclass(frozen=True)
class Result:
    task: str
    number: int  # of the support set or the episode
    conditions: dict[str, Any]  # all else that decides the result


_Result = TypeVar("_Result", bound=Result)


@dataclass(frozen=True)
class Row(Result):
    precision: float
    recall: float
    f1: float
    io_f1: float
    seconds: float  # of adapting


@dataclass(frozen=True)
class Trial:
    task: str
    number: int
    conditions: dict[str, Any]
    prepare: Callable[[], tuple[Task, Sequence[Example]]]  # what to learn from, and to score on


def run(
    trials: Iterable[Trial], options: AdaptOptions, results: Path, on_progress: OnProgress
) -> Iterator[Row]:
    """Each trial's row. Those already in `results` are not run again."""
    recipe = described(options)
    for trial in trials:
        trial = replace(trial, conditions=trial.conditions | recipe)
        key = (trial.task, trial.number, trial.conditions)
        yield kept_or_measured(results, Row, key, partial(_measure, trial, options, on_progress))


def kept_or_measured(
    results: Path,
    kind: type[_Result],
    key: tuple[str, int, dict[str, Any]],
    measure: Callable[[], _Result],
) -> _Result:
    for row in read_rows(results, kind):
        if (row.task, row.number, row.conditions) == key:
            return row
    row = measure()
    with results.open("a", encoding="utf-8") as stream:
        stream.write(json.dumps(asdict(row)) + "\n")
    return row


def described(options: AdaptOptions) -> dict[str, Any]:
    """As JSON values, and in full, so that a changed default or start model means a new run."""
    start = options.start_from
    return asdict(methods.resolved(options)) | {
        "start_from": start and f"{start.name} {digest([start / checkpoint.WEIGHTS])}"
    }


def digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, files))).hexdigest()[:12]


def read_rows(results: Path, kind: type[_Result]) -> list[_Result]:
    results.touch()
    rows, shape = [], TypeAdapter(kind)
    for number, line in enumerate(results.read_bytes().splitlines(), start=1):
        try:
            rows += [shape.validate_json(line)] if line.strip() else []
        except ValidationError:
            raise InputError(
                str(results), number, "not a row of this benchmark's results"
            ) from None
    return rows


def summary(rows: Iterable[Row]) -> Iterator[str]:
    """A line for each task."""
    for task, group in groupby(rows, key=lambda row: row.task):
        runs = list(group)
        scores, seconds = [100 * row.f1 for row in runs], [row.seconds for row in runs]
        spread = f" ± {statistics.stdev(scores):.1f}" if len(runs) > 1 else ""
        each = ", ".join(f"{score:.1f}" for score in scores)
        yield (
            f"{task}: F1 {statistics.mean(scores):.1f}{spread} "
            f"({each if len(runs) <= _MOST_RUNS_LISTED else f'{len(runs)} runs'}), "
            f"IO F1 {statistics.mean(100 * row.io_f1 for row in runs):.1f}, "
            f"adapting took {statistics.mean(seconds):.0f} s (at most {max(seconds):.0f} s)"
        )


def _measure(trial: Trial, options: AdaptOptions, on_progress: OnProgress) -> Row:
    task, gold = trial.prepare()
    started = time.perf_counter()
    tagger = methods.adapt(task, options, on_progress)
    seconds = time.perf_counter() - started
    predicted: list[Prediction] = []
    for start in range(0, len(gold), _CHUNK_SENTENCES):
        on_progress(Progress("Scoring", start, len(gold)))
        predicted += tagger.predict([e.words for e in gold[start : start + _CHUNK_SENTENCES]])
    strict, io = (metrics.score_examples(gold, predicted, io=io).overall for io in (False, True))
    return Row(
        trial.task,
        trial.number,
        trial.conditions,
        precision=strict.precision,
        recall=strict.recall,
        f1=strict.f1,
        io_f1=io.f1,
        seconds=round(seconds, 1),
    )
