"""The linking worker: links the spellings that pages ask for, and leaves when it has been idle."""

import sys
import time
from itertools import islice
from pathlib import Path

from spanseed.engine.io.warnings import Notes
from spanseed.storage import cache, vocabulary
from spanseed.storage.project import Project
from spanseed.workflows.concepts.links import ProjectLinker
from spanseed.workflows.processes import LINKS, explained, lower_priority, worker_lock

_IDLE_SECONDS, _POLL_SECONDS = 300.0, 0.5
_AT_A_TIME = 500


def serve(project: Project) -> None:
    linker, last_busy = ProjectLinker(project, Notes()), time.monotonic()
    while project.exists() and time.monotonic() < last_busy + _IDLE_SECONDS:
        with project.reading() as db:
            wanted = cache.read_note(project, "links-wanted", [])
            open_ones = ((n, key) for n, key in wanted if not vocabulary.look_up(db, n, key)[1])
            batch = list(islice(open_ones, _AT_A_TIME))
        if batch:
            linker.link(batch)
            last_busy = time.monotonic()
        else:
            time.sleep(_POLL_SECONDS)


def main(project: Project) -> None:
    lower_priority(LINKS)
    with worker_lock(project, 1, LINKS) as alone:
        try:
            if alone:
                serve(project)
        except Exception as error:
            cache.write_note(project, "links-problem", explained(project, error))


if __name__ == "__main__":
    main(Project.open(Path(sys.argv[1])))
