"""Few-shot named entity recognition for your own entity types.

    model = spanseed.adapt("labelled.conll")
    for entity in model.tag("She took warfarin and had a nosebleed."):
        print(entity.text, entity.label, entity.score)

These names are the whole public API. Everything in the submodules is private.
"""

from spanseed import _clone  # noqa: F401
from spanseed.api import (
    Entity,
    Model,
    adapt,
    agree,
    archive,
    convert,
    evaluate,
    export,
    import_files,
    link,
    load,
    restore,
)
from spanseed.engine.errors import SpanseedError
from spanseed.version import VERSION

__version__ = VERSION
__all__ = [
    "Entity",
    "Model",
    "SpanseedError",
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
