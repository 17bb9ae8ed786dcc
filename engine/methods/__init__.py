"""The methods by name. Each is imported only when it is used, because each brings in torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from spanseed.engine.checkpoint import read_manifest
from spanseed.engine.errors import SpanseedError
from spanseed.engine.protocols import (
    DEFAULT_ENCODER,
    AdaptOptions,
    Method,
    OnProgress,
    Tagger,
    Task,
)


@dataclass(frozen=True)
class _Recipe:
    module: str
    encoder: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def method(self) -> Method:
        return cast(Method, import_module(f"{__name__}.{self.module}"))


_UNCASED_BERT, _CASED_BERT = "google-bert/bert-base-uncased", "google-bert/bert-base-cased"
_RECIPES = {
    "tfp": _Recipe("tfp", DEFAULT_ENCODER),
    "tfp-paper": _Recipe("tfp_paper", _UNCASED_BERT),
    "demonstration": _Recipe("demonstration", _CASED_BERT),
    "bert-crf": _Recipe("demonstration", _CASED_BERT, {"selection": "none"}),
    "structshot": _Recipe("structshot", _UNCASED_BERT),
    "nnshot": _Recipe("structshot", _UNCASED_BERT, {"transition_weight": 0}),
}
NAMES = tuple(_RECIPES)

# For processes of our own to set before torch loads. OpenMP's threads otherwise wait by spinning,
# which makes training five times slower as soon as another program takes one of two cores.
ENVIRONMENT = {"OMP_WAIT_POLICY": "PASSIVE", "HF_HUB_DISABLE_TELEMETRY": "1"}


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger:
    return _recipe(options.method).method.adapt(task, resolved(options), on_progress)


def load(folder: Path, device: str, on_progress: OnProgress) -> Tagger:
    return _recipe(read_manifest(folder).method).method.load(folder, device, on_progress)


def resolved(options: AdaptOptions) -> AdaptOptions:
    """The options with the method's own encoder and all its settings filled in, and checked."""
    recipe = _recipe(options.method)
    encoder = options.encoder or (None if options.start_from else recipe.encoder)
    settings = recipe.method.Settings.with_values({**recipe.settings, **options.settings})
    return replace(options, encoder=encoder, settings=settings.model_dump())


def describe_device(device: str) -> str:
    from spanseed.engine.neural.devices import describe_device

    return describe_device(device)


def _recipe(name: str) -> _Recipe:
    if name not in _RECIPES:
        raise SpanseedError(f"Unknown method “{name}”; use one of {', '.join(NAMES)}.")
    return _RECIPES[name]
