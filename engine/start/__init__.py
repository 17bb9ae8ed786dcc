"""The start: what an encoder has learned about entities before any of a person's labels.

It is a low-rank update to the encoder, and linear heads that turn a type's description into a
classifier. `engine.pretraining` makes one. Reading it needs no torch.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import typed_path
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.settings import AUTO, NO_START
from spanseed.engine.models.windows import Floats
from spanseed.engine.progress import ignore_progress

# Saved models name this file, so it may never change. A better start gets a new name beside it.
SHIPPED = "open-corpora-1"
PRETRAINING_STEPS = 2600  # that it took
_ENCODER = TypeAdapter(EncoderSource)


@dataclass(frozen=True, eq=False)
class Start:
    """`engine.pretraining.network.StartNetwork.exported` says what the weights are."""

    name: str  # the shipped one's, or a file's path
    digest: str
    encoder: EncoderSource  # the one that it was trained on
    weights: dict[str, Floats]

    def updates(self) -> Iterator[tuple[str, Floats]]:
        """What to add to the encoder's weights, by their names."""
        for key, down in self.weights.items():
            if (name := key.removeprefix("down.")) != key:
                yield f"{name}.weight", self.weights[f"up.{name}"] @ down


def chosen(setting: str, encoder: str, layers: int | None) -> str:
    """The name of the start that a setting means for this encoder, or `NO_START`."""
    if setting == NO_START:
        return NO_START
    start = read(SHIPPED if setting == AUTO else setting)
    if layers in (None, start.encoder.layers) and _is_for(start, encoder):
        return start.name
    if setting == AUTO:
        return NO_START
    raise SpanseedError(
        f"The start {setting} is for {start.encoder.name} with {start.encoder.layers} layers."
    )


def needed_by(source: EncoderSource) -> Start | None:
    if source.start is None:
        return None
    start = read(source.start)
    if source.start_digest not in (None, start.digest):
        raise SpanseedError(f"The start {start.name} has changed since this model was adapted.")
    return start


def read(name: str) -> Start:
    shipped = name == SHIPPED
    path = (
        Path(__file__).with_name(f"{name}.safetensors") if shipped else typed_path(name).resolve()
    )
    try:
        return _read(name if shipped else str(path), path, path.stat().st_mtime)
    except (OSError, KeyError, TypeError, SafetensorError, ValidationError) as error:
        raise SpanseedError(
            f"The start “{name}” is missing or damaged. A start is {AUTO}, {NO_START}, or the "
            "path of a file from `spanseed pretrain`."
        ) from error


def write(path: Path, encoder: EncoderSource, weights: dict[str, Floats]) -> None:
    """Matrices are stored in half precision."""
    stored = {name: w.astype(np.float16) if w.ndim > 1 else w for name, w in weights.items()}
    with staged(path) as draft:
        save_file(stored, draft, {"encoder": _ENCODER.dump_json(encoder).decode()})


@lru_cache(maxsize=2)
def _read(name: str, path: Path, _modified: float) -> Start:
    with safe_open(path, "numpy") as stored:
        encoder = _ENCODER.validate_json(stored.metadata()["encoder"])
        names = stored.keys()
        weights = {key: np.asarray(stored.get_tensor(key), np.float32) for key in names}
    return Start(name, hashlib.sha256(path.read_bytes()).hexdigest()[:16], encoder, weights)


def _is_for(start: Start, encoder: str) -> bool:
    """A folder may hold a copy of the start's encoder, as it does on a computer that is offline."""
    if not (folder := typed_path(encoder)).is_dir():
        return encoder == start.encoder.name
    folder = folder.resolve()
    return str(folder) == start.encoder.name or _is_copy(start, folder, folder.stat().st_mtime)


@lru_cache(maxsize=8)
def _is_copy(start: Start, folder: Path, _modified: float) -> bool:
    from spanseed.engine.onnx import pretrained  # it reads weights without torch

    copy = EncoderSource(str(folder), None, start.encoder.layers, start.encoder.fingerprint)
    return pretrained.read(copy, ignore_progress) is not None
