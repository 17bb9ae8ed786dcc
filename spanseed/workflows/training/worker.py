"""The worker process: takes one project's jobs in turn, and leaves when it has been idle."""

import sys
import time
from pathlib import Path

from spanseed.engine.io.atomic import clear_leftovers
from spanseed.storage import jobs
from spanseed.storage.jobs import Job, JobState
from spanseed.storage.project import Project
from spanseed.workflows.processes import DIED, JOBS, explained, lower_priority, worker_lock
from spanseed.workflows.training.jobs import CancelledError, JobRunner

_IDLE_SECONDS = 300.0
_POLL_SECONDS = 0.3
# Longer than a worker takes from its last look at the queue to letting go of the lock.
_HANDOVER_SECONDS = 5


def serve(project: Project, idle_seconds: float = _IDLE_SECONDS) -> None:
    with worker_lock(project, _HANDOVER_SECONDS) as alone:
        if not alone:
            return
        with project.writing() as db:
            for orphan in jobs.active(db):
                if orphan.state is JobState.RUNNING:
                    jobs.end(db, orphan.id, JobState.FAILED, DIED)
        clear_leftovers(project.models_folder, sole_writer=True)
        work = JobRunner(project)
        while job := _wait_for_job(project, idle_seconds):
            _attempt(work, job)


def _wait_for_job(project: Project, seconds: float) -> Job | None:
    deadline = time.monotonic() + seconds
    while project.exists():
        with project.reading() as db:
            waiting = jobs.active(db)
        if waiting:
            with project.writing() as db:
                if job := jobs.claim(db):
                    return job
        if time.monotonic() >= deadline:
            break
        time.sleep(_POLL_SECONDS)
    return None


def _attempt(work: JobRunner, job: Job) -> None:
    try:
        work.do(job)
    except CancelledError:
        pass
    except Exception as error:
        with work.project.writing() as db:
            jobs.end(db, job.id, JobState.FAILED, explained(work.project, error))


if __name__ == "__main__":
    lower_priority(JOBS)
    serve(Project.open(Path(sys.argv[1])))
