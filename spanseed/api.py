"""The public Python API. The command line is a thin layer over it.

Storage is imported inside the two functions that need it, as it brings in pandas.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from spanseed.engine import formats, methods, metrics
from spanseed.engine.documents import from_text
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.files import read_bytes
from spanseed.engine.formats import conll
from spanseed.engine.formats.options import OffsetUnit, ReadOptions
from spanseed.engine.protocols import DEFAULT_METHOD, AdaptOptions, Tagger, ignore_progress
from spanseed.engine.records import Document, Status
from spanseed.engine.tagging import tag_documents
from spanseed.engine.tasks import read_task
from spanseed.progress_bars import progress_bars

StrPath = str | PathLike[str]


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

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    @property
    def types(self) -> dict[str, str]:
        """Each type's description, by its name."""
        return {entity_type.name: entity_type.description for entity_type in self._tagger.types}

    def tag(self, text: str) -> list[Entity]:
        """The entities in a text of any length, in order."""
        (document,) = tag_documents(self._tagger, [from_text(text)], 0, ignore_progress)
        return [
            Entity(text[span.start : span.end], span.label, span.start, span.end, span.score or 0.0)
            for span in document.spans
        ]

    def tag_file(
        self,
        source: StrPath,
        out: StrPath,
        *,
        column: str | None = None,
        lines: bool = False,
        encoding: str | None = None,
        progress: bool = True,
    ) -> None:
        """Write `source` with predictions, in place of any labels, to a .conll or .jsonl file."""
        options = ReadOptions(column=column, lines=lines, encoding=encoding, labels=False)
        data = read_bytes(Path(source))
        # Counting first also finds a faulty line now, and not after an hour of tagging.
        total = sum(len(d.sentences) for d in formats.parse(data, str(source), options))
        documents = formats.parse(data, str(source), options)
        with progress_bars(progress) as on_progress:
            formats.write(tag_documents(self._tagger, documents, total, on_progress), Path(out))

    def save(self, folder: StrPath) -> None:
        self._tagger.save(Path(folder))


def adapt(
    support: StrPath,
    *,
    types: StrPath | None = None,
    unlabelled: StrPath | None = None,
    method: str = DEFAULT_METHOD,
    encoder: StrPath | None = None,
    start_from: StrPath | None = None,
    seed: int = 0,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
    progress: bool = True,
) -> Model:
    """Adapt a model to the labelled sentences in the file `support`."""
    options = AdaptOptions(
        method=method,
        encoder=str(encoder) if encoder else None,
        start_from=_path(start_from),
        seed=seed,
        device=device,
        settings=settings or {},
    )
    task = read_task(Path(support), _path(types), _path(unlabelled), ReadOptions())
    counts = task.mention_counts()
    if missing := [t.name for t in task.types if not counts[t.name]]:
        warnings.warn(f"No example of {', '.join(missing)}, so none will be found.", stacklevel=2)
    with progress_bars(progress) as on_progress:
        return Model(methods.adapt(task, options, on_progress))


def load(folder: StrPath, *, device: str = "auto", progress: bool = True) -> Model:
    """Load a model saved by `Model.save`, the command line or the app."""
    with progress_bars(progress) as on_progress:
        return Model(methods.load(Path(folder), device, on_progress))


def evaluate(gold: StrPath, predicted: StrPath) -> dict[str, Any]:
    """Strict scores: `precision`, `recall`, `f1` and `support`, and the same under `types`."""
    sides = (formats.read(Path(path), ReadOptions()) for path in (gold, predicted))
    try:
        report = metrics.score(*sides)
    except InputError:
        raise
    except SpanseedError as error:
        raise InputError(f"{gold} and {predicted}", None, str(error)) from None
    return asdict(report.overall) | {"types": asdict(report)["types"]}


def convert(
    source: StrPath,
    out: StrPath,
    *,
    column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    offsets: OffsetUnit | None = None,
) -> None:
    """Rewrite any readable file as .conll or .jsonl."""
    options = ReadOptions(column=column, lines=lines, encoding=encoding, offsets=offsets)
    statuses: Counter[Status] = Counter()

    def documents() -> Iterator[Document]:
        for document in formats.read(Path(source), options):
            statuses.update(sentence.status for sentence in document.sentences)
            yield document

    formats.write(documents(), Path(out))
    unconfirmed = statuses.total() - statuses[Status.CONFIRMED]
    has_labels = statuses.total() > statuses[Status.UNSEEN]
    if unconfirmed and has_labels and formats.writer_for(Path(out)) is conll.write:
        message = f"CoNLL cannot mark that nobody confirmed {unconfirmed} of these sentences."
        warnings.warn(message, stacklevel=2)


def import_files(
    project: StrPath,
    files: Iterable[StrPath],
    *,
    labels: Literal["complete", "partial", "ignore"] = "complete",
    reserve: bool = False,
    column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    offsets: OffsetUnit | None = None,
) -> dict[str, int]:
    """Add all the files, or none, to a project folder, which is made if absent.

    Returns the numbers of `documents`, `sentences` and `labels` added.
    """
    from spanseed.storage.project import Project
    from spanseed.workflows import home, importing

    options = ReadOptions(column=column, lines=lines, encoding=encoding, offsets=offsets)
    paths = [files] if isinstance(files, str | PathLike) else files
    uploads = [importing.Upload(str(p), read_bytes(Path(p)), options, labels) for p in paths]
    folder = Path(project).resolve()
    if Project(folder).exists():
        opened = Project.open(folder)
    else:
        for upload in uploads:  # a faulty file leaves no empty project behind
            importing.preview(upload)
        opened = Project.create(folder, folder.name)
    added = importing.import_uploads(opened, uploads, author=home.author(), reserved=reserve)
    for file in added:
        if file.duplicate_of:
            warnings.warn(
                f"{file.name} is in the project already, and stays as it was added.", stacklevel=2
            )
    return {
        "documents": sum(file.documents for file in added),
        "sentences": sum(file.sentences for file in added),
        "labels": sum(file.labels.total() for file in added),
    }


def export(
    project: StrPath, out: StrPath, *, predictions: bool = False, min_confidence: float = 0.0
) -> dict[str, int]:
    """Write a project's confirmed sentences, and on request its unreviewed predictions.

    Returns the numbers of `confirmed` and `unreviewed` sentences and of `labels` written.
    """
    from spanseed.storage.project import Project
    from spanseed.workflows import exporting

    if not 0 <= min_confidence <= 1:
        raise SpanseedError(f"The confidence must be from 0 to 1, not {min_confidence}.")
    if min_confidence and not predictions:
        raise SpanseedError("A confidence applies only to predictions; ask for those too.")
    opened = Project.open(Path(project))
    documents = exporting.documents(opened, with_predictions=predictions, min_score=min_confidence)
    formats.write(documents, Path(out))
    totals = exporting.totals(opened, with_predictions=predictions, min_score=min_confidence)
    return vars(totals) | {"labels": totals.labels.total()}


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
