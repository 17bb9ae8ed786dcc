"""Runs: one for each model that was adapted, distilled or brought in."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlite_utils import Database

from spanseed.engine.io.files import typed_path
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import settings

LIVE = 0  # the run of the live model, which is refitted in place


class RunKind(StrEnum):
    ADAPTED = "adapted"
    STUDENT = "student"
    EXISTING = "existing"  # a token classifier from elsewhere


@dataclass(frozen=True)
class TrainedType:
    id: int
    name: str
    description: str
    examples: int


@dataclass(frozen=True)
class TrainingSummary:
    """What a run learned from."""

    types: tuple[TrainedType, ...]
    sentences: int
    last_revision: int

    @property
    def type_ids(self) -> dict[str, int]:
        return {taught.name: taught.id for taught in self.types}


@dataclass(frozen=True)
class Run:
    id: int
    created_at: float
    options: AdaptOptions
    trained_on: TrainingSummary
    losses: list[float]
    has_model: bool
    set_aside: bool
    kind: RunKind
    teacher_id: int | None
    sentences_per_second: float | None


_OPTIONS, _SUMMARY = TypeAdapter(AdaptOptions), TypeAdapter(TrainingSummary)


def add(
    db: Database,
    options: AdaptOptions,
    summary: TrainingSummary,
    kind: RunKind = RunKind.ADAPTED,
    teacher_id: int | None = None,
) -> int:
    (run_id,) = db.execute(
        "INSERT INTO runs (created_at, options, lesson, kind, teacher_id) "
        "VALUES (?, ?, ?, ?, ?) RETURNING id",
        [
            time.time(),
            _OPTIONS.dump_json(options).decode(),
            json.dumps(asdict(summary)),
            kind.value,
            teacher_id,
        ],
    ).fetchone()
    return int(run_id)


def add_imported(db: Database) -> int:
    sql = "INSERT INTO runs (created_at) VALUES (?) RETURNING id"
    return int(db.execute(sql, [time.time()]).fetchone()[0])


def set_summary(db: Database, run_id: int, summary: TrainingSummary) -> None:
    db.execute("UPDATE runs SET lesson = ? WHERE id = ?", [json.dumps(asdict(summary)), run_id])


def set_losses(db: Database, run_id: int, losses: Sequence[float]) -> None:
    db.execute("UPDATE runs SET losses = ? WHERE id = ?", [json.dumps(losses), run_id])


def set_speed(db: Database, run_id: int, sentences_per_second: float) -> None:
    db.table("runs").update(run_id, {"sentences_per_second": sentences_per_second})


def mark_saved(db: Database, run_id: int, *, set_aside: bool) -> None:
    db.execute("UPDATE runs SET has_model = 1, set_aside = ? WHERE id = ?", [set_aside, run_id])


def drop_model(db: Database, run_id: int) -> None:
    db.execute("UPDATE runs SET has_model = 0 WHERE id = ?", [run_id])
    if settings.get(db, "run_in_use") == str(run_id):
        use(db, None)


def use(db: Database, run_id: int | None) -> None:
    settings.put(db, "run_in_use", str(run_id or ""))


def chosen_options(db: Database) -> AdaptOptions:
    return _options(settings.get(db, "run_options", "{}"))


def choose_options(db: Database, options: AdaptOptions) -> None:
    settings.put(db, "run_options", _OPTIONS.dump_json(options).decode())


def get(db: Database, run_id: int) -> Run:
    return _run(db.table("runs").get(run_id))


def all_runs(db: Database) -> list[Run]:
    """Newest first."""
    rows = db.table("runs").rows_where("options IS NOT NULL", order_by="id DESC")
    return [_run(row) for row in rows]


def current(db: Database) -> Run | None:
    """The adapted run that is in use."""
    run_id = settings.get(db, "run_in_use")
    return get(db, int(run_id)) if run_id else None


def _options(stored: str) -> AdaptOptions:
    options = _OPTIONS.validate_json(stored)
    # Format 1 kept the folder as it was typed.
    return replace(options, start_from=options.start_from and typed_path(str(options.start_from)))


def _run(row: dict[str, Any]) -> Run:
    return Run(
        row["id"],
        row["created_at"],
        _options(row["options"]),
        _SUMMARY.validate_json(row["lesson"]),
        json.loads(row["losses"]),
        bool(row["has_model"]),
        bool(row["set_aside"]),
        RunKind(row["kind"]),
        row["teacher_id"],
        row["sentences_per_second"],
    )
