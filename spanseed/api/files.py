"""Converting files, and moving them into and out of projects.

Storage is imported inside the functions that need it, as it brings in pandas.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Literal, Unpack

from spanseed.api.reading import Reading, read_options
from spanseed.engine import formats
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import bundles
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.inference import check_confidence
from spanseed.engine.sampling import splits

StrPath = str | PathLike[str]


def convert(
    source: StrPath,
    out: StrPath,
    *,
    format: str | None = None,
    nested: bool = False,
    **reading: Unpack[Reading],
) -> None:
    """Rewrite any readable file, folder or archive in another format.

    Args:
        source: What to read.
        out: The file to write.
        format: The output's format. By default, its ending decides.
        column: The table's column, or the JSON key, that holds the text. Several are joined.
        header: The line with a table's column names, or 0 if it has none.
        lines: Whether each line of a text file is a document.
        encoding: The file's encoding, if it is not recognised.
        language: The texts' language, such as "de", for cutting them into sentences.
        offsets: What the file's offsets count: "codepoints", "utf16", "words" or
            "words-inclusive".
        tags: The key, or the column's name or number, that holds the labels; or "none".
        tag_names: What tags that are numbers stand for, from 0 on.
        nested: Keep the labels that lie inside or across others.
    """
    notes = Notes()
    documents = formats.read(Path(source), read_options(reading, nested=nested), notes)
    formats.write(documents, Path(out), format, notes)
    notes.warn()


def import_files(
    project: StrPath,
    files: Iterable[StrPath],
    *,
    labels: Literal["complete", "partial", "ignore"] = "complete",
    reserve: bool = False,
    skip_duplicates: bool = False,
    nested: bool = False,
    person: str | None = None,
    **reading: Unpack[Reading],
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
        nested: Keep nested labels, and allow them in the project from now on.
        person: File the labels as this person's, on the texts that are there already. A file
            may then also be an archive of her project.
        reading: As for `convert`.
    """
    from spanseed.storage.project import Project
    from spanseed.workflows.projects import catalog, preferences
    from spanseed.workflows.team import merging
    from spanseed.workflows.transfer import importing
    from spanseed.workflows.transfer.uploads import Upload

    folder = Path(project).resolve()
    opened = Project.open(folder) if Project(folder).exists() else None
    usual = preferences.reading_options(opened) if opened else ReadOptions()
    options = read_options(reading, nested=nested or usual.nested)
    options = replace(options, language=options.language or usual.language)
    paths = [files] if isinstance(files, str | PathLike) else files
    found = bundles.with_companions([File.at(Path(path)) for path in paths])
    given = [Upload(file, options, labels) for file in found]
    target = opened or partial(Project.create, folder, folder.name)
    if person is None:
        report = importing.import_uploads(
            target,
            given,
            author=catalog.author(),
            reserved=reserve,
            skip_duplicates=skip_duplicates,
        )
    else:
        report = merging.import_as(target, given, person, owner=catalog.author(), reserved=reserve)
    if options.language and not usual.language:
        preferences.set_language(Project.open(folder), options.language)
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
    by: str | None = None,
    files: Sequence[str] = (),
    added_since: date | None = None,
    where: Mapping[str, str] | None = None,
    mask: Sequence[str] = (),
    pseudonyms: bool = False,
    card: StrPath | None = None,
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
        by: A person's name, for her own labels and not the settled ones.
        files: Only the documents from the imported files of these names.
        added_since: Only the documents that were added on this day or later.
        where: Only the documents that have this value in this column, as {"ward": "3"}.
        mask: The types to hide, in a copy to read.
        pseudonyms: Number what is hidden, as [PERSON 1], alike in every document.
        card: A Markdown file to write the dataset card to.
    """
    from spanseed.storage.project import Project
    from spanseed.storage.texts import Scope
    from spanseed.workflows.projects import documents
    from spanseed.workflows.transfer import downloads, exporting

    check_confidence(min_confidence)
    if min_confidence and not (predictions or everything):
        raise SpanseedError("A confidence applies only to predictions; ask for those too.")
    if pseudonyms and not mask:
        raise SpanseedError("Pseudonyms apply only to masked types; name those too.")
    opened = Project.open(Path(project))
    choice = exporting.Choice(
        scope=Scope.ALL if everything else Scope.PREDICTED if predictions else Scope.CONFIRMED,
        min_score=min_confidence,
        format=format,
        shares=None if split is None else splits.shares_of(split),
        seed=seed,
        documents=documents.filter_of(opened, _listed(files), added_since, where or {}),
        by=by,
        masked=_listed(mask),
        pseudonyms=pseudonyms,
    )
    notes = Notes()
    totals = exporting.write(opened, Path(out), choice, notes)
    if card:
        with staged(Path(card)) as draft:
            draft.write_bytes(downloads.dataset_card(opened))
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


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
