"""The folder that holds a person's projects."""

import getpass
import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath

import regex

from spanseed.engine.errors import SpanseedError
from spanseed.engine.files import File, typed_path
from spanseed.storage import archive, settings, texts, types
from spanseed.storage.project import DATABASE, Project
from spanseed.workflows import supervising

HOME_VARIABLE = "SPANSEED_HOME"
MAX_NAME_LENGTH = 100


def home_folder() -> Path:
    return typed_path(os.environ.get(HOME_VARIABLE) or "~/spanseed-projects").resolve()


def author() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # an account without a name, as in many containers
        return "unknown"


def project_keys() -> list[str]:
    """The names of the project folders, most recently changed first."""
    files = sorted(home_folder().glob(f"[!.]*/{DATABASE}"), key=lambda f: -f.stat().st_mtime)
    return [file.parent.name for file in files]


def open_project(key: str) -> Project:
    """`key` may come from a web address, so it is looked up and never joined to a path blindly."""
    if key not in project_keys():
        raise SpanseedError("That project is no longer there.")
    return Project.open(home_folder() / key)


def empty_project(name: str) -> Project | None:
    """A project of this name with nothing in it yet, as the first half of a double click leaves."""
    project = _named(_tidied(name))
    if project is None:
        return None
    with project.reading() as db:
        return None if types.all_types(db) or texts.all_sources(db) else project


def create_project(name: str) -> Project:
    name = _checked_name(name)
    return Project.create(_free_folder(name), name)


def restore_project(origin: File | Path) -> Project:
    """A new project, from an archive or from the path of a backup."""
    if isinstance(origin, File):
        project = archive.unpack(origin, _free_folder(PurePath(origin.source).stem))
    else:
        project = archive.from_backup(origin, _free_folder(origin.parents[1].name))
    with project.reading() as db:
        name = settings.get(db, "name")
    if _named(name, but=project):
        rename_project(project, free_name(f"{name[: MAX_NAME_LENGTH - 20]}, restored"))
    return project


def rename_project(project: Project, name: str) -> None:
    """The folder keeps its name, so that links, scripts and a running worker are unaffected."""
    name = _checked_name(name, project)
    with project.writing() as db:
        settings.put(db, "name", name)


def delete_project(project: Project) -> None:
    supervising.stop_worker(project)
    # Moved aside first, it is either whole or gone.
    with tempfile.TemporaryDirectory(prefix=".deleted-", dir=project.folder.parent) as bin_folder:
        shutil.move(project.folder, bin_folder)


def free_name(name: str) -> str:
    names = (name if n == 1 else f"{name} ({n})" for n in count(1))
    return next(name for name in names if not _named(name))


def _free_folder(name: str) -> Path:
    # The prefix keeps clear of the names that Windows reserves, such as "con" and "aux".
    words = "-".join(regex.findall(r"[\p{L}\p{N}]+", name.lower()))[:40]
    stem = words if len(words) > 4 else f"project-{words}".rstrip("-")
    folders = (home_folder() / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists())


def _named(name: str, but: Project | None = None) -> Project | None:
    for key in project_keys():
        with suppress(SpanseedError), (project := open_project(key)).reading() as db:
            if project != but and settings.get(db, "name").casefold() == name.casefold():
                return project
    return None


def _tidied(name: str) -> str:
    return " ".join(name.split())


def _checked_name(name: str, owner: Project | None = None) -> str:
    name = _tidied(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise SpanseedError(f"A project needs a name, of at most {MAX_NAME_LENGTH} characters.")
    if _named(name, but=owner):
        raise SpanseedError(f"There is already a project called “{name}”.")
    return name
