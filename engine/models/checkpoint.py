"""The model folder: a versioned JSON manifest beside one safetensors file."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import sha256_of
from spanseed.engine.records import EntityType

FORMAT_VERSION = 2  # 1 has no start, and is never nested
MANIFEST = "spanseed.json"
WEIGHTS = "weights.safetensors"
INNER = "inner"  # the folder of a nested model's second half
# What makes up a model of any kind. A trainer's logs, pickled arguments and checkpoints do not.
MODEL_FILE = re.compile(
    rf"({INNER}/)?\w[\w.-]*\.(json|safetensors|txt|model|codes|md)"
    r"|pytorch_model\.bin|onnx/model\w*\.onnx"
)

_Details = TypeVar("_Details", bound=BaseModel)


@dataclass(frozen=True)
class EncoderSource:
    """The pretrained encoder that a model's stored weights are laid over."""

    name: str
    revision: str | None = None
    layers: int | None = None  # how many are used, from the bottom
    fingerprint: str | None = None
    start: str | None = None  # see `engine.start`; its update is laid over the encoder first
    start_digest: str | None = None


@dataclass(frozen=True)
class Manifest:
    method: str
    types: tuple[EntityType, ...]
    encoder: EncoderSource
    details: dict[str, Any]  # the method's own
    demonstration: str = ""  # the text that the model reads after every sentence, if any
    nested: bool = False  # a model of the innermost mentions lies in the folder `INNER`


class _Header(BaseModel):
    """What the manifest's file holds beside a `Manifest`."""

    format: int
    weights_sha256: str = ""


def fingerprint_of(weights: Mapping[str, Any]) -> str:
    """Of an encoder's float32 arrays. How each begins is enough to tell two encoders apart."""
    beginnings = (weights[name].ravel()[:256].tobytes() for name in sorted(weights))
    return hashlib.sha256(b"".join(beginnings)).hexdigest()[:16]


def files_in(folder: Path) -> list[str]:
    names = (
        file.relative_to(folder).as_posix() for file in [*folder.glob("*"), *folder.glob("*/*")]
    )
    return sorted(filter(MODEL_FILE.fullmatch, names))


def check_writable(folder: Path) -> None:
    """Saving replaces the folder, so it must hold nothing but an earlier model."""
    if folder.exists() and not (
        folder.is_dir() and {path.name for path in folder.iterdir()} <= {MANIFEST, WEIGHTS, INNER}
    ):
        raise SpanseedError(f"{folder} holds something other than a model; choose a new folder.")


def save(folder: Path, manifest: Manifest, write_weights: Callable[[Path], None]) -> None:
    check_writable(folder)
    with staged(folder.resolve()) as draft:
        draft.mkdir()
        write_weights(draft / WEIGHTS)
        fields = {"format": FORMAT_VERSION, "weights_sha256": sha256_of(draft / WEIGHTS)} | asdict(
            manifest
        )
        (draft / MANIFEST).write_text(json.dumps(fields, ensure_ascii=False, indent=2), "utf-8")


def mark_nested(draft: Path) -> None:
    fields = json.loads((draft / MANIFEST).read_bytes()) | {"nested": True}
    (draft / MANIFEST).write_text(json.dumps(fields, ensure_ascii=False, indent=2), "utf-8")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise SpanseedError(f"{folder} is not a spanseed model: it has no {MANIFEST}.")
    stored = (folder / MANIFEST).read_bytes()
    try:
        if _Header.model_validate_json(stored).format > FORMAT_VERSION:
            raise SpanseedError(f"{folder} was made by a newer spanseed. Upgrade to use it.")
        return TypeAdapter(Manifest).validate_json(stored)
    except ValidationError as error:
        raise damaged(folder) from error


def read_details(folder: Path, shape: type[_Details]) -> tuple[Manifest, _Details]:
    manifest = read_manifest(folder)
    try:
        return manifest, shape.model_validate(manifest.details)
    except ValidationError as error:
        raise damaged(folder) from error


def sound_weights(folder: Path) -> Path:
    """The weights' file, once it has proved to be the one that was saved."""
    try:
        header = _Header.model_validate_json((folder / MANIFEST).read_bytes())
        if header.weights_sha256 == sha256_of(folder / WEIGHTS):
            return folder / WEIGHTS
    except (FileNotFoundError, ValidationError) as error:
        raise damaged(folder) from error
    raise damaged(folder)


def damaged(folder: Path) -> SpanseedError:
    return SpanseedError(f"The model in {folder} is damaged. Copy it afresh, or make it again.")
