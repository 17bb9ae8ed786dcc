"""The public Python API. The command line is a thin layer over it."""

from spanseed.api.files import archive, convert, export, import_files, restore
from spanseed.api.models import Entity, Model, adapt, evaluate, load

__all__ = [
    "Entity",
    "Model",
    "adapt",
    "archive",
    "convert",
    "evaluate",
    "export",
    "import_files",
    "load",
    "restore",
]
