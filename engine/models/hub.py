"""Finding an encoder's files: in a folder, in the download cache, or else at Hugging Face."""

import io
from concurrent.futures import wait
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from tqdm import tqdm

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.background import in_background
from spanseed.engine.io.files import typed_path
from spanseed.engine.progress import OnProgress, Progress

_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # by preference
_SMALL_FILES = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "bpe.codes",
    "sentencepiece.bpe.model",
    "spiece.model",
    "spm.model",
)
_MEGABYTE = 10**6

# Its environment variable is read once, and the calling program may have imported it already.
constants.HF_HUB_DISABLE_TELEMETRY = True


def locate(name: str, revision: str | None, on_progress: OnProgress) -> tuple[Path, str | None]:
    """The encoder's folder, and its revision if it has one. What is on disk is never fetched."""
    if (folder := typed_path(name)).is_dir():
        if not (folder / "config.json").is_file():
            raise SpanseedError(f"The folder {name} holds no encoder: it has no config.json.")
        return folder.resolve(), None
    try:
        weights = _cached(name, revision) or _download(name, revision, on_progress)
    except (HFValidationError, RepositoryNotFoundError):
        raise SpanseedError(
            f"The encoder “{name}” is neither a folder nor a public model at Hugging Face."
        ) from None
    return weights.parent, weights.parent.name


def _cached(name: str, revision: str | None) -> Path | None:
    found = (try_to_load_from_cache(name, file, revision=revision) for file in _WEIGHT_FILES)
    return next((Path(path) for path in found if isinstance(path, str)), None)


def _download(name: str, revision: str | None, on_progress: OnProgress) -> Path:
    """Fetch in a thread, so that the callback runs here and can cancel a stalled download."""
    progress = Progress("Downloading the language model (MB)")

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            counts = {key: options[key] for key in ("total", "initial") if key in options}
            super().__init__(file=io.StringIO(), **counts)

        def update(self, n: float | None = 1) -> None:
            nonlocal progress
            self.n += n or 0
            done, total = (int(count or 0) // _MEGABYTE for count in (self.n, self.total))
            progress = Progress(progress.stage, done, total)

    result = in_background(lambda: _fetch(name, revision, Meter))
    while not wait([result], timeout=0.25).done:
        on_progress(progress)
    try:
        return result.result()
    except (SpanseedError, HFValidationError, RepositoryNotFoundError):
        raise
    except Exception as error:  # each layer under the hub client has its own ways to fail
        raise SpanseedError(
            f"Could not download the language model {name} ({type(error).__name__}). "
            "It is fetched only once: check the internet connection and try again, "
            "or choose a folder that holds a copy of it as the encoder."
        ) from error


def _fetch(name: str, revision: str | None, meter: Any) -> Path:
    info = HfApi().model_info(name, revision=revision, timeout=10)
    offered = {file.rfilename for file in info.siblings or ()}
    weights = next((file for file in _WEIGHT_FILES if file in offered), None)
    if weights is None:
        raise SpanseedError(f"The model {name} has no {' or '.join(_WEIGHT_FILES)}.")
    # The weights come last, so that having them means having everything.
    for file in [*offered.intersection(_SMALL_FILES), weights]:
        path = hf_hub_download(name, file, revision=revision, tqdm_class=meter)
    return Path(path)
