"""The methods by name. Each is imported only when it is used, because each brings in torch."""

from importlib import import_module
from pathlib import Path
from typing import cast

from spanseed.engine.checkpoint import read_manifest
from spanseed.engine.errors import SpanseedError
from spanseed.engine.protocols import AdaptOptions, Method, OnProgress, Tagger, Task

NAMES = ("tfp",)

# For processes of our own to set before torch loads. OpenMP's threads otherwise wait by spinning,
# which makes training five times slower as soon as another program takes one of two cores.
ENVIRONMENT = {"OMP_WAIT_POLICY": "PASSIVE", "HF_HUB_DISABLE_TELEMETRY": "1"}


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger:
    return _method(options.method).adapt(task, options, on_progress)


def load(folder: Path, device: str, on_progress: OnProgress) -> Tagger:
    return _method(read_manifest(folder).method).load(folder, device, on_progress)


def describe_device(device: str) -> str:
    from spanseed.engine.neural.devices import describe_device

    return describe_device(device)


def _method(name: str) -> Method:
    if name not in NAMES:
        raise SpanseedError(f"Unknown method “{name}”; use one of {', '.join(NAMES)}.")
    return cast(Method, import_module(f"{__name__}.{name}"))
