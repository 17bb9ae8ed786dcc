"""Runs: one for each time a model was adapted."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlite_utils import Database

from spanseed.engine.protocols import DEFAULT_METHOD
from spanseed.storage import settings

LIVE = 0  # the run of the live model, which is refitted in place


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    method: str = DEFAULT_METHOD
    encoder: str | None = None
    start_from: str | None = None  # a model folder
    seed: int = 0
    device: str = "auto"


@dataclass(frozen=True)
class TaughtType:
    id: int
    name: str
    description: str
    examples: int


@dataclass(frozen=True)
class Lesson:
    """What a run learned from."""

    types: tuple[TaughtType, ...]
    sentences: int
    last_revision: int

    @property
    def type_ids(self) -> dict[str, int]:
        return {taught.name: taught.id for taught in self.types}


@dataclass(frozen=True)
class Run:
    id: int
    created_at: float
    options: RunOptions
    lesson: Lesson
    losses: list[float]
    has_model: bool
    set_aside: bool


def add(db: Database, options: RunOptions, lesson: Lesson) -> int:
    (run_id,) = db.execute(
        "INSERT INTO runs (created_at, options, lesson) VALUES (?, ?, ?) RETURNING id",
        [time.time(), json.dumps(asdict(options)), json.dumps(asdict(lesson))],
    ).fetchone()
    return int(run_id)


def add_imported(db: Database) -> int:
    sql = "INSERT INTO runs (created_at) VALUES (?) RETURNING id"
    return int(db.execute(sql, [time.time()]).fetchone()[0])


def set_lesson(db: Database, run_id: int, lesson: Lesson) -> None:
    db.execute("UPDATE runs SET lesson = ? WHERE id = ?", [json.dumps(asdict(lesson)), run_id])


def set_losses(db: Database, run_id: int, losses: Sequence[float]) -> None:
    db.execute("UPDATE runs SET losses = ? WHERE id = ?", [json.dumps(losses), run_id])


def mark_saved(db: Database, run_id: int, *, set_aside: bool) -> None:
    db.execute("UPDATE runs SET has_model = 1, set_aside = ? WHERE id = ?", [set_aside, run_id])


def drop_model(db: Database, run_id: int) -> None:
    db.execute("UPDATE runs SET has_model = 0 WHERE id = ?", [run_id])
    if settings.get(db, "run_in_use") == str(run_id):
        use(db, None)


def use(db: Database, run_id: int | None) -> None:
    settings.put(db, "run_in_use", str(run_id or ""))


def chosen_options(db: Database) -> RunOptions:
    return RunOptions(**json.loads(settings.get(db, "run_options", "{}")))


def choose_options(db: Database, options: RunOptions) -> None:
    settings.put(db, "run_options", json.dumps(asdict(options)))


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


def _run(row: dict[str, Any]) -> Run:
    lesson = json.loads(row["lesson"])
    lesson["types"] = tuple(TaughtType(**taught) for taught in lesson["types"])
    return Run(
        row["id"],
        row["created_at"],
        RunOptions(**json.loads(row["options"])),
        Lesson(**lesson),
        json.loads(row["losses"]),
        bool(row["has_model"]),
        bool(row["set_aside"]),
    )
