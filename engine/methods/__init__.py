"""The methods by name. Each is imported only when it is used, because each brings in torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from spanseed.engine import start
from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods import nested
from spanseed.engine.models import hardware
from spanseed.engine.models.checkpoint import INNER, read_manifest
from spanseed.engine.models.interfaces import (
    DEFAULT_ENCODER,
    DEFAULT_METHOD,
    AdaptOptions,
    Method,
    Tagger,
    Task,
)
from spanseed.engine.models.settings import AUTO, NO_START, MethodSettings
from spanseed.engine.progress import OnProgress
from spanseed.engine.sampling.examples import with_unseen_types_absent


@dataclass(frozen=True)
class _Recipe:
    module: str
    encoder: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    has_start: bool = False  # it begins from one where it can
    trained_by: str | None = None  # for a method that cannot train an encoder itself

    @property
    def method(self) -> Method:
        return cast(Method, import_module(f"{__name__}.{self.module}"))


_UNCASED_BERT, _CASED_BERT = "google-bert/bert-base-uncased", "google-bert/bert-base-cased"
_RECIPES = {
    "tfp": _Recipe("tfp", DEFAULT_ENCODER, has_start=True),
    "quick": _Recipe("quick", DEFAULT_ENCODER, has_start=True),
    "tfp-paper": _Recipe("tfp_paper", _UNCASED_BERT),
    "demonstration": _Recipe("demonstration", _CASED_BERT),
    "bert-crf": _Recipe("demonstration", _CASED_BERT, {"selection": "none"}),
    "structshot": _Recipe("structshot", _UNCASED_BERT, trained_by="bert-crf"),
    "nnshot": _Recipe("structshot", _UNCASED_BERT, {"transition_weight": 0}, trained_by="bert-crf"),
}
NAMES = tuple(_RECIPES)
NEEDS_LABELS = (
    "There is nothing to learn from: label at least one entity. Only tfp and quick, with the "
    "default encoder and its start, can do with descriptions alone."
)

# For processes of our own to set before torch loads. OpenMP's threads otherwise wait by spinning,
# which makes training five times slower as soon as another program takes one of two cores.
ENVIRONMENT = {"OMP_WAIT_POLICY": "PASSIVE"}


@hardware.explaining_memory_errors()
def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger:
    """Unless the options ask for nested mentions, it learns only the outermost."""
    outer, inner = (list(map(view, task.examples)) for view in (nested.outermost, nested.innermost))
    if not options.nested or outer == inner:
        return _adapt(replace(task, examples=outer), options, on_progress)
    return nested.NestedTagger(
        _adapt(replace(task, examples=outer), options, on_progress),
        _adapt(replace(task, examples=inner), options, on_progress),
    )


def _adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger:
    method = _recipe(options.method).method
    options = resolved(options)
    if options.settings["start"] == NO_START:
        if not task.mention_counts():
            raise SpanseedError(NEEDS_LABELS)
        task = replace(task, examples=with_unseen_types_absent(task.examples))
    tagger = method.adapt(task, options, on_progress)
    if options.full_precision or not _has_fast_form(options.method, options.device):
        return tagger
    with TemporaryDirectory() as scratch:  # so that it predicts just as it will once reloaded
        tagger.save(folder := Path(scratch, "model"))
        return _load_fast(folder, on_progress) or tagger


@hardware.explaining_memory_errors()
def load(
    folder: Path, device: str, on_progress: OnProgress, *, full_precision: bool = False
) -> Tagger:
    manifest = read_manifest(folder)
    wants_fast = not full_precision and _has_fast_form(manifest.method, device)
    fast = _load_fast(folder, on_progress) if wants_fast else None
    tagger = fast or _recipe(manifest.method).method.load(folder, device, on_progress)
    if not manifest.nested:
        return tagger
    inner = load(folder / INNER, device, on_progress, full_precision=full_precision)
    return nested.NestedTagger(tagger, inner)


def resolved(options: AdaptOptions) -> AdaptOptions:
    """The options, checked, with the encoder and every setting filled in."""
    recipe = _recipe(options.method)
    encoder, fixed = options.encoder or recipe.encoder, dict(recipe.settings)
    if options.start_from:
        earlier = read_manifest(options.start_from).encoder
        if options.encoder not in (None, earlier.name):
            raise SpanseedError(
                f"{options.start_from} was made with {earlier.name}; "
                "leave the encoder unset to use it."
            )
        encoder, fixed["layers"] = earlier.name, earlier.layers
    shape, values = recipe.method.Settings, {**fixed, **options.settings}
    values["start"] = start_of(options)
    defaults = shape.WITH_START if values["start"] != NO_START else {}
    settings = shape.with_values({**defaults, **values}).model_dump()
    for name, value in fixed.items():
        if settings[name] != value:
            owner = options.method if name in recipe.settings else options.start_from
            raise SpanseedError(f"With {owner}, the setting {name} can only be {value}.")
    return replace(options, encoder=encoder, settings=settings)


def start_of(options: AdaptOptions) -> str:
    """The name of the start that adapting would begin from, or `NO_START`. It needs no torch."""
    recipe, given = _recipe(options.method), options.settings
    asked = MethodSettings.with_values({n: given[n] for n in ("start", "layers") if n in given})
    if not recipe.has_start:
        if asked.start not in (AUTO, NO_START):
            raise SpanseedError(f"The method {options.method} cannot use a start.")
        return NO_START
    if options.start_from:  # its encoder has the start's update in it, or else it has not
        inherited = read_manifest(options.start_from).encoder.start or NO_START
        named = asked.start if asked.start in (AUTO, NO_START) else start.read(asked.start).name
        if named not in (AUTO, inherited):
            raise SpanseedError(f"With {options.start_from}, the start can only be {inherited}.")
        return inherited
    return start.chosen(asked.start, options.encoder or recipe.encoder, asked.layers)


def source_method(name: str) -> str:
    """The method that trains on a source corpus for this one."""
    return _recipe(name).trained_by or name


def _has_fast_form(method: str, device: str) -> bool:
    return method == DEFAULT_METHOD and hardware.is_cpu(device)


def _load_fast(folder: Path, on_progress: OnProgress) -> Tagger | None:
    from spanseed.engine.methods.tfp import fast

    return fast.load(folder, on_progress)


def _recipe(name: str) -> _Recipe:
    if name not in _RECIPES:
        raise SpanseedError(f"Unknown method “{name}”; use one of {', '.join(NAMES)}.")
    return _RECIPES[name]
