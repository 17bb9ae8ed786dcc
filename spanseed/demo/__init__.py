"""The demo project. Its reports are fiction written by a model, and so are its labels."""

from importlib.resources import as_file, files

from spanseed.engine.formats import type_list
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.storage import labels, sources, types
from spanseed.storage.project import Project
from spanseed.workflows.projects import catalog
from spanseed.workflows.transfer.importing import import_uploads
from spanseed.workflows.transfer.uploads import Upload

_NAME = "Demo: drug-safety reports"
_AUTHOR = "model-labelled demo data"


def create_demo() -> Project:
    """A demo that nobody has labelled in is opened instead, so that a double click makes one."""
    with catalog.CREATING:
        if project := catalog.named(_NAME):
            with project.reading() as db:
                if sources.all_sources(db) and not labels.last_worked_on(db):
                    return project
        return _filled(catalog.create_project(catalog.free_name(_NAME)))


def _filled(project: Project) -> Project:
    data = files(__package__)
    with as_file(data / "types.json") as path, project.writing() as db:
        for entity_type in type_list.read(path):
            types.add(db, entity_type.name, entity_type.description)
    uploads = [
        Upload(File.of(name, (data / name).read_bytes()), ReadOptions(lines=True))
        for name in ("model-labelled.jsonl", "made-up-reports.txt")
    ]
    import_uploads(project, uploads, author=_AUTHOR)
    return project
