"""The models in a person's projects, any of which a new run can start from."""

from contextlib import suppress
from dataclasses import dataclass

from spanseed.engine.errors import SpanseedError
from spanseed.storage import runs, settings
from spanseed.storage.runs import Run, RunKind
from spanseed.workflows.projects import catalog


@dataclass(frozen=True)
class EarlierModel:
    folder: str
    project: str
    run: Run


def find() -> list[EarlierModel]:
    """By name, since a list that reorders itself whenever a project changes is hard to use."""
    found = []
    for key in sorted(catalog.project_keys()):
        with suppress(SpanseedError), (project := catalog.open_project(key)).reading() as db:
            found += [
                EarlierModel(str(project.model_folder(run.id)), settings.get(db, "name"), run)
                for run in runs.all_runs(db)
                if run.has_model and run.kind is RunKind.ADAPTED
            ]
    return found
