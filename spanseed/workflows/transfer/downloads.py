"""Exports and archives as the bytes that a browser downloads."""

import shutil
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from spanseed.engine import formats
from spanseed.engine.formats.writing import UNCONFIRMED, format_for
from spanseed.engine.io.warnings import Notes
from spanseed.engine.sampling import splits
from spanseed.storage import archive
from spanseed.storage.project import Project
from spanseed.workflows.team import dataset_card as card
from spanseed.workflows.transfer import exporting
from spanseed.workflows.transfer.exporting import Choice

_PREVIEW_DOCUMENTS, _PREVIEW_SENTENCES, _PREVIEW_CHARACTERS = 5, 100, 3000
# What to show of the formats that are not text.
_PREVIEWED_AS = {
    "xlsx": ("csv", "preview.csv"),
    "brat": ("brat", "preview.ann"),
    "parquet": ("jsonl", "preview"),
    "docx": ("html", "preview"),
}


def file_name(project: Project, choice: Choice) -> str:
    """It names the format where the ending does not."""
    ending = ".zip" if choice.shares else _suffix(choice)
    named = f"-{choice.format}" if choice.format not in (None, ending[1:]) else ""
    return project.folder.name + ("-masked" if choice.masked else named) + ending


def exported(project: Project, choice: Choice, notes: Notes) -> bytes:
    """A split comes as a ZIP of its files. `notes` gets what the format could not hold."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "files", project.folder.name + _suffix(choice))
        exporting.write(project, path, choice, notes, foreseen=Notes())
        del notes.counts[UNCONFIRMED]
        if choice.shares:
            path = Path(shutil.make_archive(f"{scratch}/split", "zip", path.parent))
        return path.read_bytes()


def dataset_card(project: Project) -> bytes:
    return card.text_of(project).encode()


def archived(project: Project) -> bytes:
    with TemporaryDirectory() as scratch:
        archive.pack(project, Path(scratch, "project.zip"))
        return Path(scratch, "project.zip").read_bytes()


def check_split(project: Project, choice: Choice) -> None:
    """Raises what `exported` would, while the page can still show it."""
    with project.reading() as db:
        first = exporting.document_ids(db, choice)[: len(splits.PARTS)]
    splits.split(first, choice.shares or (), choice.seed)


def beginning(project: Project, choice: Choice) -> str:
    name, file = _PREVIEWED_AS.get(choice.format or "", (choice.format, "preview"))
    with project.reading() as db, TemporaryDirectory() as scratch:
        first = islice(
            exporting.documents(db, choice, limit=_PREVIEW_SENTENCES), _PREVIEW_DOCUMENTS
        )
        formats.write(first, Path(scratch, file), name, Notes())
        with Path(scratch, file).open(encoding="utf-8-sig") as stream:
            return stream.read(_PREVIEW_CHARACTERS)


def _suffix(choice: Choice) -> str:
    return (
        ".xlsx" if choice.format == exporting.SUMMARY else format_for(Path(), choice.format).suffix
    )
