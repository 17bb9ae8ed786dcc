"""The public Python API. The command line is a thin layer over it."""

from spanseed.api.files import archive, convert, export, import_files, restore
from spanseed.api.labels import agree, evaluate, link
from spanseed.api.models import Entity, Model, adapt, load

__all__ = [
    "Entity",
    "Model",
    "adapt",
    "agree",
    "archive",
    "convert",
    "evaluate",
    "export",
    "import_files",
    "link",
    "load",
    "restore",
]
