"""What the pages show of a project's runs."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from spanseed.engine.evaluation.intervals import Figures
from spanseed.storage import cache, jobs, predictions, runs
from spanseed.storage.jobs import Job
from spanseed.storage.project import Project
from spanseed.storage.runs import Run
from spanseed.workflows.quality import checking
from spanseed.workflows.training import adapting
from spanseed.workflows.training.adapting import Changes


class PastRun(NamedTuple):
    run: Run
    job: Job  # the one that adapted it
    figures: Figures | None  # on the check set


@dataclass(frozen=True)
class RunHistory:
    runs: list[PastRun]  # newest first
    current: Run | None
    changes: Changes | None  # since the current run
    unread: int  # sentences that the current run has yet to read

    @classmethod
    def of(cls, project: Project) -> Self:
        with project.reading() as db:
            current, made_by = runs.current(db), jobs.adaptations(db)
            past = [
                PastRun(run, made_by[run.id], checking.compare(db, run.id)[1][0].figures())
                for run in runs.all_runs(db)
            ]
            if current is None:
                return cls(past, None, None, 0)
            changes = adapting.changes_since(db, current.trained_on)
            return cls(past, current, changes, predictions.count_waiting(db, current.id))


class Authorship(NamedTuple):
    """Whose suggestions the unconfirmed sentences hold, counted in sentences."""

    run: Run | None  # the adapted one that is in use
    by_run: int
    by_live_model: int
    by_others: int  # earlier runs, and imported files


def authorship(project: Project) -> Authorship:
    with project.reading() as db:
        run, counts = runs.current(db), predictions.waiting_by_run(db)
    by_run, by_live_model = counts[run.id] if run else 0, counts[runs.LIVE]
    return Authorship(run, by_run, by_live_model, counts.total() - by_run - by_live_model)


def losses(project: Project, run_id: int) -> list[float]:
    with project.reading() as db:
        return runs.get(db, run_id).losses


def unused_gpu(project: Project) -> str | None:
    """What a worker last found against this computer's GPU."""
    fault: str | None = cache.read_note(project, "device")
    return fault
