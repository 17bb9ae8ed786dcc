"""The table through which the app asks and the worker answers."""

import time
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlite_utils import Database

from spanseed.engine.progress import Progress


class Kind(StrEnum):
    ADAPT = "adapt"  # it makes its run's model, of whichever kind
    TAG = "tag"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    id: int
    kind: Kind
    run_id: int
    state: JobState
    stage: str
    done: int
    total: int
    seconds_left: float | None
    device: str | None
    problem: str | None
    created_at: float
    heartbeat: float

    @property
    def active(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)


_ACTIVE = "state IN ('queued', 'running')"


def add(db: Database, kind: Kind, run_id: int) -> None:
    now = time.time()
    db.table("jobs").insert({"kind": kind, "run_id": run_id, "created_at": now, "heartbeat": now})


def claim(db: Database) -> Job | None:
    """Take the oldest waiting job."""
    rows = db.query(
        "UPDATE jobs SET state = 'running', heartbeat = ? "
        "WHERE id = (SELECT min(id) FROM jobs WHERE state = 'queued') RETURNING *",
        [time.time()],
    )
    return next(iter([_job(row) for row in rows]), None)


def report(db: Database, job_id: int, progress: Progress, seconds_left: float | None) -> bool:
    """Record a heartbeat with the progress. Returns whether the job is still wanted."""
    return bool(
        db.execute(
            "UPDATE jobs SET stage = ?, done = ?, total = ?, seconds_left = ?, heartbeat = ? "
            "WHERE id = ? AND state = 'running'",
            [progress.stage, progress.done, progress.total, seconds_left, time.time(), job_id],
        ).rowcount
    )


def set_device(db: Database, job_id: int, device: str) -> None:
    db.execute("UPDATE jobs SET device = ? WHERE id = ?", [device, job_id])


def end(db: Database, job_id: int, state: JobState, problem: str | None = None) -> bool:
    """Only the first ending counts, so a cancelled job stays so. Returns whether this was it."""
    return bool(
        db.execute(
            f"UPDATE jobs SET state = ?, problem = ?, heartbeat = ? WHERE id = ? AND {_ACTIVE}",
            [state.value, problem, time.time(), job_id],
        ).rowcount
    )


def is_running(db: Database, job_id: int) -> bool:
    return bool(db.table("jobs").get(job_id)["state"] == JobState.RUNNING)


def active(db: Database) -> list[Job]:
    return [_job(row) for row in db.table("jobs").rows_where(_ACTIVE, order_by="id")]


def latest(db: Database) -> Job | None:
    return next(map(_job, db.table("jobs").rows_where(order_by="id DESC", limit=1)), None)


def adaptations(db: Database) -> dict[int, Job]:
    """The job that made each run, by the run's id."""
    return {row["run_id"]: _job(row) for row in db.table("jobs").rows_where("kind = 'adapt'")}


def _job(row: dict[str, Any]) -> Job:
    return replace(Job(**row), kind=Kind(row["kind"]), state=JobState(row["state"]))
