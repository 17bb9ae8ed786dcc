"""Starting, checking and stopping a project's worker processes.

A worker is alive exactly while it holds its lock file. The system frees that however the
process ends, and, unlike a missed heartbeat, a laptop's sleep does not look like death.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock, Timeout

from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods import ENVIRONMENT
from spanseed.storage import jobs
from spanseed.storage.jobs import JobState
from spanseed.storage.project import Project


class Worker(NamedTuple):
    name: str  # of its lock file
    module: str
    niceness: int


# Labelling must stay quick while a model has every core, and live suggestions come next.
JOBS = Worker("worker", "spanseed.workflows.training.worker", 15)
LIVE = Worker("live_worker", "spanseed.workflows.live.worker", 3)
LINKS = Worker("link_worker", "spanseed.workflows.concepts.worker", 10)
LOG = "worker.log"
DIED = (
    "The background process stopped unexpectedly. The computer may have been restarted, "
    "or have run out of memory. Your labels are safe."
)
_START_SECONDS = 60
_OWN_CONSOLE = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP")


@contextmanager
def worker_lock(project: Project, timeout: float, worker: Worker = JOBS) -> Iterator[bool]:
    """Yields whether the lock was had."""
    lock = FileLock(project.folder / f"{worker.name}.lock")
    try:
        lock.acquire(timeout)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def start_worker(project: Project, worker: Worker = JOBS) -> None:
    """Always safe: one that finds another at work waits a moment and leaves."""
    # An uninstalled clone is on this process's path only because Streamlit put it there.
    root = str(Path(__file__).parents[2])
    path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    with (project.folder / LOG).open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.module, str(project.folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=ENVIRONMENT | os.environ | {"PYTHONPATH": path},
            # It outlives the app and its console: the first on POSIX, the second on Windows.
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in _OWN_CONSOLE),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie


def lower_priority(worker: Worker) -> None:
    """For a worker to call as it starts."""
    with suppress(psutil.AccessDenied):  # it is lower already
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", worker.niceness))


def explained(project: Project, error: Exception) -> str:
    """What to tell the person about an error in a worker. One that we did not foresee is logged."""
    if isinstance(error, SpanseedError | OSError):
        return str(error)
    logging.error("A worker failed", exc_info=error)
    return f"{type(error).__name__}: {error} (more in {project.folder / LOG})"


def check_worker(project: Project) -> None:
    """Mark as failed the jobs of a worker that died, or that never came."""
    with project.reading() as db:
        if not jobs.active(db):
            return
    with worker_lock(project, timeout=0) as nobody_there:
        if nobody_there:
            with project.writing() as db:
                for job in jobs.active(db):
                    if (
                        job.state is JobState.RUNNING
                        or time.time() > job.heartbeat + _START_SECONDS
                    ):
                        jobs.end(db, job.id, JobState.FAILED, DIED)


def workers(project: Project) -> list[psutil.Process]:
    commands = [[worker.module, str(project.folder)] for worker in (JOBS, LIVE, LINKS)]
    return [
        p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [])[-2:] in commands
    ]


def stop_worker(project: Project) -> None:
    found = workers(project)
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(found, timeout=10)
