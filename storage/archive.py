"""A whole project as one ZIP file, and making a new project from that or from a backup."""

import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import File
from spanseed.engine.models.checkpoint import MODEL_FILE
from spanseed.storage import jobs, runs, settings
from spanseed.storage.project import DATABASE, Project

MAX_UNPACKED_GIGABYTES = 50

# Only entries with these names are unpacked, so none can lead out of the project's folder.
_ENTRY = re.compile(rf"{re.escape(DATABASE)}|models/run-[0-9]{{1,9}}/({MODEL_FILE.pattern})")


def pack(project: Project, target: Path) -> None:
    project.check_integrity()
    with (
        staged(target) as draft,
        tempfile.TemporaryDirectory(dir=draft.parent) as scratch,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        project.copy_database(Path(scratch, DATABASE))
        archive.write(Path(scratch, DATABASE), DATABASE)
        for path in sorted(project.models_folder.glob("run-*/**/*")):
            if _ENTRY.fullmatch(name := path.relative_to(project.folder).as_posix()):
                archive.write(path, name, ZIP_STORED)


def is_archive(file: File) -> bool:
    if file.suffix != ".zip" or (file.path and file.path.is_dir()):
        return False
    with file.open() as stream:
        return is_zipfile(stream) and DATABASE in ZipFile(stream).namelist()


def unpack(file: File, folder: Path) -> Project:
    with _new_project(folder, file.name) as draft, file.open() as stream:
        archive = ZipFile(stream)
        entries = [entry for entry in archive.infolist() if _ENTRY.fullmatch(entry.filename)]
        if DATABASE not in archive.namelist() or any(entry.flag_bits & 1 for entry in entries):
            raise InputError(file.name, None, "is not an archive of a spanseed project")
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_GIGABYTES * 2**30:
            raise InputError(file.name, None, f"holds over {MAX_UNPACKED_GIGABYTES} GB")
        archive.extractall(draft, entries)
    return Project.open(folder)


def from_backup(backup: Path, folder: Path) -> Project:
    """The project that it was taken of stays as it is."""
    owner = Project(backup.resolve().parents[1])
    with _new_project(folder, str(backup)) as draft:
        shutil.copyfile(backup, draft / DATABASE)
        if owner.models_folder.is_dir():
            shutil.copytree(owner.models_folder, Project(draft).models_folder)
    return Project.open(folder)


@contextmanager
def _new_project(folder: Path, origin: str) -> Iterator[Path]:
    """A folder to fill. It takes its place only if it then holds a sound project."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SpanseedError(f"{folder} is in use; restore to a new folder.")
    with staged(folder.resolve()) as draft:
        draft.mkdir()
        yield draft
        try:
            _settle(Project.open(draft))
        except SpanseedError as error:
            cause = str(error).replace(str(draft / DATABASE), "it").replace(str(draft), "it")
            raise InputError(origin, None, cause) from error


def _settle(project: Project) -> None:
    project.check_integrity()
    with project.writing() as db:
        # A browser may hold decisions for the original, and no worker is at work here.
        settings.put(db, "uid", uuid.uuid4().hex)
        for job in jobs.active(db):
            jobs.end(db, job.id, jobs.JobState.CANCELLED)
        for run in runs.all_runs(db):
            if run.has_model and not project.model_folder(run.id).is_dir():
                runs.drop_model(db, run.id)
