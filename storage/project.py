"""A project's folder, and transactions on its database."""

import errno
import os
import re
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath
from typing import Self
from urllib.parse import quote

from filelock import FileLock
from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.storage import connections, migrations, settings

__all__ = ["DATABASE", "Database", "Project"]

DATABASE = "project.sqlite"
_BACKUPS_KEPT = 10
_REASON_LENGTH = 55  # at four bytes each, a file name still fits

_DAMAGED = "is damaged, or is not a database. Restore a backup or an archive of the project."
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. Free some space; nothing was changed.",
    sqlite3.SQLITE_IOERR: "cannot be used: the disk is full or failing. Nothing was changed.",
    sqlite3.SQLITE_READONLY: "cannot be changed, as it or its folder is read-only.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. It may have been moved, or be barred to you.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_BUSY: "is being changed by another program. Try again when that has finished.",
}


def database_uri(path: PurePath, mode: str) -> str:
    """`Path.as_uri` would make a host of a Windows network path's server, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


@dataclass(frozen=True)
class Project:
    """Holds no connection, so it can be shared between threads and kept for any time."""

    folder: Path

    @classmethod
    def create(cls, folder: Path, name: str) -> Self:
        """Its database appears whole or not at all. If there is one already, that is opened."""
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "creating.lock"):
            if not cls(folder).exists():
                with staged(folder.resolve() / DATABASE) as path:
                    draft = cls(path.parent)
                    with draft._connected("rwc") as db:
                        db.enable_wal()
                    with draft.writing() as db:
                        migrations.migrations.apply(db)
                        settings.put(db, "uid", uuid.uuid4().hex)
                        settings.put(db, "name", name)
        return cls.open(folder)

    @classmethod
    def open(cls, folder: Path) -> Self:
        project = cls(folder.resolve())
        if not project.exists():
            raise SpanseedError(f"{folder} is not a project: it has no {DATABASE}.")
        with project.reading() as db:
            version = migrations.version_of(db)
        if version == 0:
            raise SpanseedError(f"{folder / DATABASE} is not a spanseed database.")
        if version > migrations.VERSION:
            raise SpanseedError(f"{folder} was saved by a newer spanseed. Upgrade to open it.")
        if version < migrations.VERSION:
            project.back_up("before upgrading")
            with project.writing() as db:
                migrations.migrations.apply(db)
        return project

    def exists(self) -> bool:
        return (self.folder / DATABASE).is_file()

    def model_folder(self, run_id: int) -> Path:
        return self.models_folder / f"run-{run_id}"

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @property
    def cache_folder(self) -> Path:
        return self.folder / "cache"

    def backups(self) -> list[Path]:
        """Newest first. Each is named by its time and its reason."""
        return sorted(self.folder.glob("backups/*.sqlite"), key=Path.as_posix, reverse=True)

    def back_up(self, reason: str) -> None:
        moment = datetime.now().strftime("%Y-%m-%d %H.%M.%S.%f")
        reason = re.sub(r"[^\w -]", "_", reason)[:_REASON_LENGTH]  # it may hold a person's text
        with staged(self.folder / "backups" / f"{moment} {reason}.sqlite") as draft:
            self.copy_database(draft)
        for old in self.backups()[_BACKUPS_KEPT:]:
            old.unlink(missing_ok=True)

    def copy_database(self, target: Path) -> None:
        """One whole state of it, even while others write."""
        with self.reading() as db:
            try:
                with closing(sqlite3.connect(target)) as copy:
                    db.conn.backup(copy)
            except sqlite3.OperationalError as error:  # damage to the source is another class
                raise OSError(errno.EIO, f"cannot be written ({error})", str(target)) from error

    def check_integrity(self) -> None:
        with self.reading() as db:
            (page,) = db.execute("PRAGMA page_size").fetchone()
            is_cut_short = (self.folder / DATABASE).stat().st_size % page
            if is_cut_short or db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise SpanseedError(f"{self.folder / DATABASE} {_DAMAGED}")

    def compact(self) -> None:
        """Give the room of deleted rows back to the disk."""
        with self._connected("rw") as db:
            db.conn.execute("PRAGMA temp_store = FILE")  # it makes a whole copy
            db.conn.execute("VACUUM")

    def reading(self) -> AbstractContextManager[Database]:
        """One unchanging view of the data. It never waits for a writer."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Database]:
        """All or nothing. A deferred BEGIN would fail as locked where this one waits its turn."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        with self._connected("rw") as db:
            db.conn.execute(begin)
            yield db
            db.conn.commit()  # after an error, closing the connection rolls back

    @contextmanager
    def _connected(self, mode: str) -> Iterator[Database]:
        if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
            raise SpanseedError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and spanseed needs 3.35 or "
                "newer. Install a newer Python, from python.org or conda-forge."
            )
        path = self.folder / DATABASE
        if not os.access(self.folder, os.W_OK) and not Path(f"{path}-wal").exists():
            mode = "ro&immutable=1"  # even a reader would otherwise make files beside it
        try:
            with connections.to(database_uri(path, mode)) as connection:
                yield Database(connection, execute_plugins=False)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our fault, not the user's
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
            trouble = _TROUBLES.get(kind, f"cannot be used: {error}.")
            raise SpanseedError(f"{path} {trouble}") from error
