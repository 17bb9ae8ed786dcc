"""Finding and loading a saved model of either kind: an adapted one, or a token classifier."""

import hashlib
import re
from pathlib import Path

from spanseed.engine import classifier
from spanseed.engine.classifier.folder import CONFIG, ModelFolder
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models import checkpoint, hardware
from spanseed.engine.models.interfaces import Tagger
from spanseed.engine.progress import OnProgress

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def find(name: Path, on_progress: OnProgress) -> Path:
    """Its folder, checked. A name such as owner/model is fetched from Hugging Face.

    It is not where `owner` is a folder here, since that is a mistyped path.
    """
    if _HUB_NAME.fullmatch(name.as_posix()) and not name.parent.exists():
        from spanseed.engine.models.hub import locate  # it would slow every start

        name, _ = locate(name.as_posix(), None, on_progress)
    if is_classifier(name):
        ModelFolder.read(name)
    elif (name / checkpoint.MANIFEST).is_file():
        checkpoint.read_manifest(name)
    else:
        raise SpanseedError(
            f"{name} is not a spanseed model: it has no {checkpoint.MANIFEST}, "
            f"nor a token-classification model’s {CONFIG}."
        )
    return name


def is_classifier(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and not (folder / checkpoint.MANIFEST).is_file()


@hardware.explaining_memory_errors()
def load(
    folder: Path, device: str, on_progress: OnProgress, *, full_precision: bool = False
) -> Tagger:
    if is_classifier(folder):
        return classifier.load(folder, device, on_progress, full_precision=full_precision)
    from spanseed.engine import methods

    return methods.load(folder, device, on_progress, full_precision=full_precision)


def stamp(folder: Path, *, full_precision: bool) -> str:
    """Differs whenever the model's predictions may."""
    states = [(name, (folder / name).stat()) for name in checkpoint.files_in(folder)]
    files = [(name, state.st_size, state.st_mtime_ns) for name, state in states]
    return hashlib.sha256(repr((files, full_precision)).encode()).hexdigest()
