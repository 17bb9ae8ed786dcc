"""Adapting, tagging and scoring."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from spanseed.api.files import StrPath
from spanseed.api.reading import Reading, read_options
from spanseed.engine import formats, methods, saved_models
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import type_list
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.models import hardware
from spanseed.engine.models.file_tagging import read_whole, write_tagged
from spanseed.engine.models.inference import check_confidence, predict_all, tag_documents
from spanseed.engine.models.interfaces import DEFAULT_METHOD, AdaptOptions, Tagger
from spanseed.engine.models.settings import NO_START
from spanseed.engine.records import Document, EntityType
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.sentences import ENGLISH, language_code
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
    """A model that finds entities. Get one from `adapt`, `load` or `Model.distil`."""

    def __init__(
        self, tagger: Tagger, device: str, folder: Path | None = None, stamp: str | None = None
    ) -> None:
        self._tagger, self._device, self._folder, self._stamp = tagger, device, folder, stamp

    @property
    def types(self) -> dict[str, str]:
        """Each type's description, by its name."""
        return {entity_type.name: entity_type.description for entity_type in self._tagger.types}

    def tag(
        self, text: str, *, min_confidence: float = 0.0, language: str = ENGLISH
    ) -> list[Entity]:
        """The entities in a text of any length, in order, with at least that score.

        `language`, a code such as "de", says how to cut the text into sentences.
        """
        if not isinstance(text, str):
            raise SpanseedError(
                f"tag takes one string, not a {type(text).__name__}; for several, use tag_many."
            )
        return next(self.tag_many([text], min_confidence=min_confidence, language=language))

    def tag_many(
        self, texts: Iterable[str], *, min_confidence: float = 0.0, language: str = ENGLISH
    ) -> Iterator[list[Entity]]:
        """What `tag` gives for each text. They are read and tagged in batches, as needed."""
        check_confidence(min_confidence)
        if isinstance(texts, str):
            raise SpanseedError("tag_many takes several strings; for one, use tag.")
        documents = map(_document, texts, repeat(language_code(language)))
        return map(_entities, tag_documents(self._tagger, documents, self._device, min_confidence))

    def tag_file(
        self,
        source: StrPath,
        out: StrPath,
        *,
        format: str | None = None,
        min_confidence: float = 0.0,
        progress: bool = True,
        **reading: Unpack[Reading],
    ) -> None:
        """Write `source` to `out` with predictions in place of any labels.

        With a model from `load`, a call that was interrupted goes on from where it stopped.
        `format` and the reading options are as for `convert`; `progress` as for `load`.
        """
        check_confidence(min_confidence)
        options = read_options(reading, labels=False)
        with read_whole(Path(source), options) as corpus, progress_bars(progress) as on_progress:
            write_tagged(
                corpus,
                partial(predict_all, self._tagger, self._device),
                Path(out),
                format=format,
                min_score=min_confidence,
                model_stamp=self._stamp,
                on_progress=on_progress,
            )

    def distil(
        self,
        texts: StrPath,
        out: StrPath,
        *,
        labelled: StrPath | None = None,
        check: StrPath | None = None,
        student: StrPath | None = None,
        seed: int = 0,
        progress: bool = True,
        **reading: Unpack[Reading],
    ) -> "Model":
        """Teach a small, fast model in Hugging Face's format, and return it.

        Args:
            texts: A file of text for this model to tag. Any labels in it are ignored.
            out: The folder to write.
            labelled: A file of labelled sentences, which outrank this model.
            check: Labelled sentences that stay out of training, to score both for the model card.
            student: The encoder to train. By default MiniLM, multilingual if this model is.
            seed: The same seed gives the same student.
            reading: How to read the files, as for `convert`.
            progress: As for `load`.
        """
        from spanseed.engine.distillation import from_files  # it brings in torch

        options = read_options(reading, labels=False)
        with TemporaryDirectory() as scratch, progress_bars(progress) as on_progress:
            if not (folder := self._folder):
                self.save(folder := Path(scratch, "teacher"))
            from_files.distil(
                from_files.Teacher.of(self._tagger, folder),
                formats.read(Path(texts), options),
                Path(out),
                labelled=_path(labelled),
                check=_path(check),
                reading=read_options(reading),
                options=AdaptOptions(
                    encoder=str(student) if student else None, seed=seed, device=self._device
                ),
                on_progress=on_progress,
            )
        return load(Path(out).resolve(), device=self._device, progress=progress)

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
    nested: bool = False,
    progress: bool = True,
    **reading: Unpack[Reading],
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
        nested: Learn the labels inside others too. That takes twice as long.
        reading: How to read `support` and `unlabelled`, as for `convert`.
        device, full_precision, progress: As for `load`.
    """
    options = AdaptOptions(
        method=method,
        encoder=str(encoder) if encoder else None,
        start_from=_path(start_from),
        seed=seed,
        device=device,
        full_precision=full_precision,
        nested=nested,
        settings=settings or {},
    )
    task = read_task(
        _path(support), _types(types), _path(unlabelled), read_options(reading, nested=nested)
    )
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
    """Load an adapted model, a student, or any other token-classification model.

    Args:
        folder: The model's folder, or a token-classification model's name at Hugging Face.
        device: "auto", "cpu", "cuda" or "mps".
        full_precision: On a CPU, do not tag in 8 bits. That takes several times as long.
        progress: Draw progress bars, if standard error is a terminal.
    """
    _warn_of_unused_gpu(device)
    with progress_bars(progress) as on_progress:
        found = saved_models.find(Path(folder), on_progress).resolve()
        tagger = saved_models.load(found, device, on_progress, full_precision=full_precision)
    return Model(tagger, device, found, saved_models.stamp(found, full_precision=full_precision))


def _document(text: str, language: str) -> Document:
    if not isinstance(text, str):
        raise SpanseedError(f"A text must be a string, not a {type(text).__name__}.")
    return from_text(text, language=language)


def _entities(document: Document) -> list[Entity]:
    return [
        Entity(document.text[s.start : s.end], s.label, s.start, s.end, s.score or 0.0)
        for s in document.spans
    ]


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
