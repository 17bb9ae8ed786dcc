"""The live worker: a process of its own, so that an adaptation never holds suggestions up."""

import sys
import time
from pathlib import Path

from spanseed.engine.models import hardware
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.progress import Progress
from spanseed.storage import cache
from spanseed.storage.project import Project
from spanseed.workflows import live, processes
from spanseed.workflows.training.jobs import CancelledError

_IDLE_SECONDS = 300.0
_POLL_SECONDS = 0.1
_RETRY_SECONDS = 30


def serve(project: Project, idle_seconds: float = _IDLE_SECONDS) -> None:
    with processes.worker_lock(project, 1, processes.LIVE) as alone:
        while alone and (options := _wanted(project, idle_seconds)):
            try:
                _work(project, options, idle_seconds)
                continue
            except CancelledError:
                continue
            except Exception as error:
                live.announce(
                    project, live.WorkerStatus(problem=processes.explained(project, error))
                )
            retry = time.monotonic() + _RETRY_SECONDS
            while time.monotonic() < retry and _wanted(project, idle_seconds) == options:
                time.sleep(1)


def _wanted(project: Project, idle_seconds: float) -> AdaptOptions | None:
    """The encoder and the device to use, or None when it is time to leave."""
    if not project.exists() or live.seconds_unwatched(project) > idle_seconds:
        return None
    return live.options_of(project) if live.is_on(project) else None


def _work(project: Project, options: AdaptOptions, idle_seconds: float) -> None:
    # These bring in torch, which takes seconds. By now the lock is held.
    from spanseed.workflows.live.model import LiveModel
    from spanseed.workflows.live.previewer import Previewer
    from spanseed.workflows.live.suggester import Suggester
    from spanseed.workflows.quality.analysis import Analyser

    def report(progress: Progress) -> None:
        if _wanted(project, idle_seconds) != options:
            raise CancelledError
        amount = f": {progress.done:,} of {progress.total:,}" if progress.total else ""
        live.announce(project, live.WorkerStatus(activity=progress.stage + amount))

    cache.write_note(project, "device", hardware.unused_gpu(options.device))
    model = LiveModel.load(options, cache.StateCache(project.cache_folder / "states"), report)
    live.announce(project, live.WorkerStatus())
    suggester = Suggester(project, model)
    previewer, analyser = Previewer(project, model), Analyser(suggester)
    while _wanted(project, idle_seconds) == options:
        if not (previewer.step() or suggester.step() | analyser.step()):
            time.sleep(_POLL_SECONDS)


if __name__ == "__main__":
    processes.lower_priority(processes.LIVE)
    serve(Project.open(Path(sys.argv[1])))
