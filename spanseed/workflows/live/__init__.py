"""Live suggestions. This is the server's side; the modules beside it run in the live worker."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.models.settings import NO_START
from spanseed.storage import cache, predictions, runs, settings
from spanseed.storage.project import Project
from spanseed.workflows import processes

LIVE_VARIABLE = "SPANSEED_LIVE"
# How many of the sentences that the editor will show next are read before any others.
UPCOMING = 30
# Between signs of life, and so between attempts to start a worker that keeps dying.
_WAKE_SECONDS = 15


@dataclass(frozen=True)
class WorkerStatus:
    """What the live worker last said."""

    published: float = 0.0  # when it last had new suggestions
    revision: int = 0  # the last one that they have learned from
    activity: str = ""  # what keeps it from having any yet
    problem: str = ""


def is_on(project: Project) -> bool:
    with project.reading() as db:
        return settings.get(db, "live", os.environ.get(LIVE_VARIABLE, "on")) != "off"


def options_of(project: Project) -> AdaptOptions:
    """The live model takes the encoder, the start and the device that were chosen for adapting."""
    with project.reading() as db:
        chosen = runs.chosen_options(db)
    return AdaptOptions(encoder=chosen.encoder, device=chosen.device, settings=chosen.settings)


def reads_descriptions(project: Project) -> bool:
    """Whether there are live suggestions before the first label."""
    with suppress(SpanseedError):  # the worker will say what is wrong with the options
        return is_on(project) and methods.start_of(options_of(project)) != NO_START
    return False


def switch(project: Project, *, on: bool) -> None:
    with project.writing() as db:
        settings.put(db, "live", "on" if on else "off")
        if not on:
            predictions.withdraw_live(db)


def keep_awake(project: Project) -> WorkerStatus:
    """Call this for as long as someone is looking. It starts the worker if need be."""
    if not is_on(project):
        return WorkerStatus()
    if seconds_unwatched(project) > _WAKE_SECONDS:
        cache.write_note(project, "awake", time.time())
        if seconds_unwatched(project) < _WAKE_SECONDS:  # or else the folder cannot be written
            _start(project)
    return WorkerStatus(**cache.read_note(project, "status", {}))


def seconds_unwatched(project: Project) -> float:
    return abs(time.time() - float(cache.read_note(project, "awake", 0)))


def announce(project: Project, state: WorkerStatus) -> None:
    cache.write_note(project, "status", asdict(state))


def expect(project: Project, sentence_ids: Sequence[int]) -> None:
    """Tell the worker which sentences are about to be shown."""
    cache.write_note(project, "upcoming", sentence_ids[:UPCOMING])


def _start(project: Project) -> None:
    with processes.worker_lock(project, 0, processes.LIVE) as nobody_there:
        if not nobody_there:
            return
        announce(project, WorkerStatus(activity="Getting suggestions ready"))
    processes.start_worker(project, processes.LIVE)
