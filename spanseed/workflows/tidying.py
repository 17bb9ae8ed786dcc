"""What a project takes on disk, and clearing what older runs left."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spanseed.storage import jobs, predictions, runs
from spanseed.storage.project import DATABASE, Database, Project
from spanseed.storage.runs import Run


class DiskUse(NamedTuple):
    """In bytes."""

    database: int
    models: int
    backups: int
    cache: int


def disk_use(project: Project) -> DiskUse:
    patterns = (f"{DATABASE}*", "models/*/*", "backups/*", "cache/*/*")
    return DiskUse(*(sum(map(_size, project.folder.glob(pattern))) for pattern in patterns))


def old_runs(project: Project) -> list[Run]:
    with project.reading() as db:
        return _old_runs(project, db)


def clear_old_runs(project: Project) -> None:
    """Their models and suggestions go. Their lines under Runs stay, and so does every label."""
    with project.writing() as db:
        for run in (old := _old_runs(project, db)):
            runs.drop_model(db, run.id)
            predictions.clear(db, run.id)
    for run in old:
        with suppress(FileNotFoundError):
            shutil.rmtree(project.model_folder(run.id))
    project.compact()


def _old_runs(project: Project, db: Database) -> list[Run]:
    """Those with a model that is not in use, at work, or chosen for a run to start from."""
    at_work = [runs.get(db, job.run_id) for job in jobs.active(db)]
    needed = [runs.current(db), *at_work]
    origins = {runs.chosen_options(db).start_from, *(run.options.start_from for run in at_work)}
    return [
        run
        for run in runs.all_runs(db)
        if run.has_model and run not in needed and str(project.model_folder(run.id)) not in origins
    ]


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # a worker has just removed it
        return path.stat().st_size
    return 0
