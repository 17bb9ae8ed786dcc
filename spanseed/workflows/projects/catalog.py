"""Listing, creating, opening, renaming and deleting the projects in the home folder."""

import getpass
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePath

import regex

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.files import File, typed_path
from spanseed.storage import archive, cache, settings
from spanseed.storage.connections import reusing_connections
from spanseed.storage.project import DATABASE, Project
from spanseed.workflows import processes
from spanseed.workflows.projects.overview import Overview

HOME_VARIABLE = "SPANSEED_HOME"
MAX_NAME_LENGTH = 100
# Streamlit runs the second half of a double click in another thread, beside the first.
CREATING = threading.RLock()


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


def open_project(key: str, uid: str | None = None) -> Project:
    """Open the project whose folder is named `key`. With a `uid`, it must be that very project.

    `key` may come from a web address, so it is looked up and never joined to a path blindly.
    """
    if key not in project_keys():
        raise SpanseedError("That project is no longer there.")
    project = Project.open(home_folder() / key)
    if uid is not None and uid != uid_of(project):
        raise SpanseedError("That project has been replaced by another of the same name.")
    return project


@contextmanager
def for_request(key: str, uid: str) -> Iterator[Project]:
    """As `open_project`, with one connection for all the transactions in the block."""
    with reusing_connections():
        yield open_project(key, uid)


def uid_of(project: Project) -> str:
    """It is random, and tells this project from another that once had its folder."""
    with project.reading() as db:
        return settings.get(db, "uid")


def create_project(name: str) -> Project:
    """An empty project of this name is opened instead, so that a double click makes one."""
    with CREATING:
        if project := named(_tidied(name)):
            overview = Overview.of(project)
            if not overview.types and not overview.tally.sentences:
                return project
        name = _checked_name(name)
        return Project.create(_free_folder(name), name)


def last_page(project: Project) -> str | None:
    """Where the person stopped."""
    with project.reading() as db:
        return cache.read_note(project, "page") or settings.get(db, "page") or None


def remember_page(project: Project, page: str) -> None:
    """In the cache, since looking at a page must not change the project."""
    if page != cache.read_note(project, "page"):
        cache.write_note(project, "page", page)


def restore_project(origin: File | Path) -> Project:
    """A new project, from an archive or from the path of a backup."""
    if isinstance(origin, File):
        project = archive.unpack(origin, _free_folder(PurePath(origin.source).stem))
    else:
        project = archive.from_backup(origin, _free_folder(origin.parents[1].name))
    with project.reading() as db:
        name = settings.get(db, "name")
    if named(name, but=project):
        rename_project(project, free_name(f"{name[: MAX_NAME_LENGTH - 20]}, restored"))
    return project


def rename_project(project: Project, name: str) -> None:
    """The folder keeps its name, so that links, scripts and a running worker are unaffected."""
    name = _checked_name(name, project)
    with project.writing() as db:
        settings.put(db, "name", name)


def delete_project(project: Project) -> None:
    processes.stop_worker(project)
    # Moved aside first, it is either whole or gone.
    with tempfile.TemporaryDirectory(prefix=".deleted-", dir=project.folder.parent) as bin_folder:
        shutil.move(project.folder, bin_folder)


def free_name(name: str) -> str:
    names = (name if n == 1 else f"{name} ({n})" for n in count(1))
    return next(name for name in names if not named(name))


def _free_folder(name: str) -> Path:
    # The prefix keeps clear of the names that Windows reserves, such as "con" and "aux".
    words = "-".join(regex.findall(r"[\p{L}\p{N}]+", name.lower()))[:40]
    stem = words if len(words) > 4 else f"project-{words}".rstrip("-")
    folders = (home_folder() / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists())


def named(name: str, but: Project | None = None) -> Project | None:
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
    if named(name, but=owner):
        raise SpanseedError(f"There is already a project called “{name}”.")
    return name
