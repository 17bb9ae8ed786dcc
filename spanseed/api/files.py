"""Converting files, and moving them into and out of projects.

Storage is imported inside the functions that need it, as it brings in pandas.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from spanseed.engine import formats
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import bundles
from spanseed.engine.formats.options import OffsetUnit, ReadOptions, listed_names
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.sampling import splits

StrPath = str | PathLike[str]


def convert(
    source: StrPath,
    out: StrPath,
    *,
    format: str | None = None,
    column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    offsets: OffsetUnit | None = None,
    tag_names: str | Sequence[str] | None = None,
) -> None:
    """Rewrite any readable file, folder or archive in another format.

    Args:
        source: What to read.
        out: The file to write.
        format: The output's format. By default, its ending decides.
        column: The table's column, or the JSON key, that holds the text.
        lines: Whether each line of a text file is a document.
        encoding: The file's encoding, if it is not recognised.
        offsets: What the file's offsets count: "codepoints" or "utf16".
        tag_names: What tags that are numbers stand for, from 0 on.
    """
    options = ReadOptions(column=column, lines=lines, encoding=encoding, offsets=offsets)
    notes = Notes()
    documents = formats.read(
        Path(source), replace(options, tag_names=listed_names(tag_names)), notes
    )
    formats.write(documents, Path(out), format, notes)
    notes.warn()


def import_files(
    project: StrPath,
    files: Iterable[StrPath],
    *,
    labels: Literal["complete", "partial", "ignore"] = "complete",
    reserve: bool = False,
    skip_duplicates: bool = False,
    column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    offsets: OffsetUnit | None = None,
    tag_names: str | Sequence[str] | None = None,
) -> dict[str, int]:
    """Add all the files, or none, to a project folder, which is made if absent.

    Returns the numbers of `files`, `documents`, `sentences` and `labels` added, and of the
    `duplicates` passed over. Whatever is left out is named in a warning.

    Args:
        project: The project's folder.
        files: Files, folders or ZIP archives.
        labels: Whether they mark every entity. Only complete labels are trained on.
        reserve: Keep these sentences out of all training.
        skip_duplicates: Leave out the documents that another file has too.
        column, lines, encoding, offsets, tag_names: As for `convert`.
    """
    from spanseed.storage.project import Project
    from spanseed.workflows.projects import catalog
    from spanseed.workflows.transfer import importing
    from spanseed.workflows.transfer.uploads import Upload

    options = ReadOptions(column=column, lines=lines, encoding=encoding, offsets=offsets)
    options = replace(options, tag_names=listed_names(tag_names))
    paths = [files] if isinstance(files, str | PathLike) else files
    given = bundles.with_companions([File.at(Path(path)) for path in paths])
    folder = Path(project).resolve()
    report = importing.import_uploads(
        Project.open(folder)
        if Project(folder).exists()
        else lambda: Project.create(folder, folder.name),
        [Upload(file, options, labels) for file in given],
        author=catalog.author(),
        reserved=reserve,
        skip_duplicates=skip_duplicates,
    )
    for remark in report.remarks():
        warnings.warn(remark, stacklevel=2)
    return {
        "files": report.added.files,
        "documents": report.added.documents,
        "sentences": report.added.sentences,
        "labels": report.added.labels.total(),
        "duplicates": len(report.duplicates.files),
    }


def export(
    project: StrPath,
    out: StrPath,
    *,
    format: str | None = None,
    predictions: bool = False,
    everything: bool = False,
    min_confidence: float = 0.0,
    split: str | Sequence[float] | None = None,
    seed: int = 0,
) -> dict[str, int]:
    """Write a project's confirmed sentences, and on request its predictions or `everything`.

    Returns the numbers of `confirmed` and `unreviewed` sentences and of `labels` written.

    Args:
        project: The project's folder.
        out: The file to write.
        format: Its format. By default, its ending decides.
        predictions: Include the sentences that only a model has read.
        everything: Include every sentence.
        min_confidence: Leave out the predictions with a lower score, from 0 to 1.
        split: Shares such as "80/10/10", to write train, dev and test files by document.
        seed: Of the split.
    """
    from spanseed.storage.project import Project
    from spanseed.storage.texts import Scope
    from spanseed.workflows.transfer import exporting

    if not 0 <= min_confidence <= 1:
        raise SpanseedError(f"The confidence must be from 0 to 1, not {min_confidence}.")
    if min_confidence and not (predictions or everything):
        raise SpanseedError("A confidence applies only to predictions; ask for those too.")
    choice = exporting.Choice(
        scope=Scope.ALL if everything else Scope.PREDICTED if predictions else Scope.CONFIRMED,
        min_score=min_confidence,
        format=format,
        shares=None if split is None else splits.shares_of(split),
        seed=seed,
    )
    notes = Notes()
    totals = exporting.write(Project.open(Path(project)), Path(out), choice, notes)
    notes.warn()
    return {
        "confirmed": totals.confirmed,
        "unreviewed": totals.unreviewed,
        "labels": totals.labels.total(),
    }


def archive(project: StrPath, out: StrPath) -> None:
    """Write the folder `project`, with its history and models, to the ZIP file `out`."""
    from spanseed.storage.archive import pack
    from spanseed.storage.project import Project

    if Path(out).suffix.lower() != ".zip":
        raise SpanseedError(f"{out}: an archive's name ends in .zip")
    pack(Project.open(Path(project)), Path(out))


def restore(source: StrPath, project: StrPath) -> None:
    """Make the new folder `project` from `source`: an archive, or a file among the backups."""
    from spanseed.storage.archive import from_backup, unpack

    path = Path(source)
    if path.suffix == ".sqlite":
        from_backup(path, Path(project))
    else:
        unpack(File(str(path), path.name, lambda: path.open("rb")), Path(project))
