"""Adapting, tagging and scoring."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from spanseed.api.files import StrPath
from spanseed.engine import formats, methods
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.evaluation import metrics
from spanseed.engine.formats import type_list
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models import hardware
from spanseed.engine.models.inference import count_sentences, tag_documents
from spanseed.engine.models.interfaces import DEFAULT_METHOD, AdaptOptions, Tagger
from spanseed.engine.models.settings import NO_START
from spanseed.engine.progress import ignore_progress
from spanseed.engine.records import EntityType
from spanseed.engine.text.documents import from_text
from spanseed.progress_bars import progress_bars


@dataclass(frozen=True)
class Entity:
    """`start` and `end` are offsets into the tagged string; `score` is from 0 to 1."""

    text: str
    label: str
    start: int
    end: int
    score: float


class Model:
    """An adapted model. Get one from `adapt` or `load`."""

    def __init__(self, tagger: Tagger, device: str) -> None:
        self._tagger, self._device = tagger, device

    @property
    def types(self) -> dict[str, str]:
        """Each type's description, by its name."""
        return {entity_type.name: entity_type.description for entity_type in self._tagger.types}

    def tag(self, text: str) -> list[Entity]:
        """The entities in a text of any length, in order."""
        if not isinstance(text, str):
            raise SpanseedError(
                f"tag takes one string, not a {type(text).__name__}; call it for each text."
            )
        (document,) = tag_documents(
            self._tagger, [from_text(text)], self._device, 0, ignore_progress
        )
        return [
            Entity(text[span.start : span.end], span.label, span.start, span.end, span.score or 0.0)
            for span in document.spans
        ]

    def tag_file(
        self,
        source: StrPath,
        out: StrPath,
        *,
        format: str | None = None,
        column: str | None = None,
        lines: bool = False,
        encoding: str | None = None,
        progress: bool = True,
    ) -> None:
        """Write `source` to `out` with predictions in place of any labels.

        `format`, `column`, `lines` and `encoding` are as for `convert`; `progress` as for `load`.
        """
        options = ReadOptions(column=column, lines=lines, encoding=encoding, labels=False)
        total = count_sentences(Path(source), options)
        documents = formats.read(Path(source), options, Notes())
        with progress_bars(progress) as on_progress:
            tagged = tag_documents(self._tagger, documents, self._device, total, on_progress)
            formats.write(tagged, Path(out), format, Notes())

    def save(self, folder: StrPath) -> None:
        """Write the model to `folder`, which must be new, empty or an earlier model's."""
        self._tagger.save(Path(folder))


def adapt(
    support: StrPath | None = None,
    *,
    types: StrPath | Mapping[str, str] | None = None,
    unlabelled: StrPath | None = None,
    method: str = DEFAULT_METHOD,
    encoder: StrPath | None = None,
    start_from: StrPath | None = None,
    seed: int = 0,
    device: str = "auto",
    full_precision: bool = False,
    settings: Mapping[str, Any] | None = None,
    progress: bool = True,
) -> Model:
    """Make a model from labelled sentences, from the types' descriptions, or from both.

    Args:
        support: A file of labelled sentences.
        types: Each type's description by its name, or a JSON file that lists them. By default
            they are those in `support`, without descriptions.
        unlabelled: A file with more text of the same kind. Any labels in it are ignored.
        method: "tfp", "quick", or another that the reference lists.
        encoder: A Hugging Face name or a folder. By default, the method's own.
        start_from: The folder of an earlier model, whose encoder is trained further.
        seed: The same seed gives the same model.
        settings: The method's settings that differ from its defaults, such as {"start": "none"}.
        device, full_precision, progress: As for `load`.
    """
    options = AdaptOptions(
        method=method,
        encoder=str(encoder) if encoder else None,
        start_from=_path(start_from),
        seed=seed,
        device=device,
        full_precision=full_precision,
        settings=settings or {},
    )
    task = read_task(_path(support), _types(types), _path(unlabelled), ReadOptions())
    counts = task.mention_counts()
    missing = [t.name for t in task.types if not counts[t.name]]
    if counts and missing and methods.start_of(options) == NO_START:
        warnings.warn(f"No example of {', '.join(missing)}, so none will be found.", stacklevel=2)
    _warn_of_unused_gpu(device)
    with progress_bars(progress) as on_progress:
        return Model(methods.adapt(task, options, on_progress), device)


def load(
    folder: StrPath, *, device: str = "auto", full_precision: bool = False, progress: bool = True
) -> Model:
    """Load a model saved by `Model.save`, the command line or the app.

    Args:
        folder: The model's folder.
        device: "auto", "cpu", "cuda" or "mps".
        full_precision: On a CPU, do not tag in 8 bits. That takes several times as long.
        progress: Draw progress bars, if standard error is a terminal.
    """
    _warn_of_unused_gpu(device)
    with progress_bars(progress) as on_progress:
        tagger = methods.load(Path(folder), device, on_progress, full_precision=full_precision)
    return Model(tagger, device)


def evaluate(gold: StrPath, predicted: StrPath) -> dict[str, Any]:
    """Strict scores: `precision`, `recall`, `f1` and `support`, and the same under `types`.

    `gold` and `predicted` are files with the same text. Only the sentences that a person confirmed
    in `gold` are scored.
    """
    truths, guesses = (formats.read(Path(path), ReadOptions()) for path in (gold, predicted))
    notes = Notes()
    try:
        report = metrics.score(truths, guesses, notes)
    except InputError:
        raise
    except SpanseedError as error:
        raise InputError(f"{gold} and {predicted}", None, str(error)) from None
    notes.warn()
    return asdict(report.overall) | {"types": asdict(report)["types"]}


def _warn_of_unused_gpu(device: str) -> None:
    if fault := hardware.unused_gpu(device):
        warnings.warn(fault, stacklevel=3)


def _types(given: StrPath | Mapping[str, str] | None) -> Path | list[EntityType] | None:
    if isinstance(given, Mapping):
        items = [{"name": name, "description": text} for name, text in given.items()]
        return type_list.parse(items, "types")
    if not isinstance(given, str | PathLike | None):
        raise SpanseedError('types takes a file, or a dict such as {"Drug": "A medicine."}.')
    return _path(given)


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
