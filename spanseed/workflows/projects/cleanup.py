"""What a project takes on disk, and clearing what older runs left."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spanseed.engine.errors import SpanseedError
from spanseed.storage import jobs, predictions, runs
from spanseed.storage.project import DATABASE, Database, Project
from spanseed.storage.runs import Run
from spanseed.workflows.projects import catalog


class DiskUse(NamedTuple):
    """In bytes."""

    database: int
    models: int
    backups: int
    cache: int


def disk_use(project: Project) -> DiskUse:
    patterns = (f"{DATABASE}*", "models/*/**/*", "backups/*", "cache/*/*")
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
    """Those with a model that is not in use, at work, or chosen by any project to start from."""
    needed = [runs.current(db), *(runs.get(db, job.run_id) for job in jobs.active(db))]
    origins = _origins(db)
    for key in catalog.project_keys():
        with suppress(SpanseedError), catalog.open_project(key).reading() as other:
            origins |= _origins(other)
    return [
        run
        for run in runs.all_runs(db)
        if run.has_model and run not in needed and project.model_folder(run.id) not in origins
    ]


def _origins(db: Database) -> set[Path]:
    """The model folders that a project's next run, or one under way, starts from."""
    options = [runs.chosen_options(db), *(runs.get(db, j.run_id).options for j in jobs.active(db))]
    return {one.start_from.resolve() for one in options if one.start_from}


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # a worker has just removed it
        return path.stat().st_size
    return 0
