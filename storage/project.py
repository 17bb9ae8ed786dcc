"""A project's folder, and transactions on its database."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.storage import schema, settings

__all__ = ["DATABASE", "Database", "Project"]

DATABASE = "project.sqlite"
# A large import is one transaction, and the other writers wait for it.
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Project:
    """Holds no connection, so it can be shared between threads and kept for any time."""

    folder: Path

    @classmethod
    def create(cls, folder: Path, name: str) -> Self:
        folder.mkdir(parents=True, exist_ok=True)
        project = cls(folder.resolve())
        with project._connected("rwc") as db:
            db.enable_wal()
        with project.writing() as db:
            schema.migrations.apply(db)
            if not settings.get(db, "uid"):
                settings.put(db, "uid", uuid.uuid4().hex)
                settings.put(db, "name", name)
        return project

    @classmethod
    def open(cls, folder: Path) -> Self:
        project = cls(folder.resolve())
        if not project.exists():
            raise SpanseedError(f"{folder} is not a project: it has no {DATABASE}.")
        with project.reading() as db:
            version = schema.version_of(db)
        if version == 0:
            raise SpanseedError(f"{folder / DATABASE} is not a spanseed database.")
        if version > schema.VERSION:
            raise SpanseedError(f"{folder} was saved by a newer spanseed. Upgrade to open it.")
        if version < schema.VERSION:
            with project.writing() as db:
                schema.migrations.apply(db)
        return project

    def exists(self) -> bool:
        return (self.folder / DATABASE).is_file()

    def model_folder(self, run_id: int) -> Path:
        return self.folder / "models" / f"run-{run_id}"

    @property
    def cache_folder(self) -> Path:
        return self.folder / "cache"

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
        path = self.folder / DATABASE
        try:
            with closing(
                sqlite3.connect(f"{path.as_uri()}?mode={mode}", _PATIENCE_SECONDS, uri=True)
            ) as connection:
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA synchronous = FULL")
                yield Database(connection, execute_plugins=False)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our fault, not the user's
        except sqlite3.DatabaseError as error:
            raise SpanseedError(f"Cannot use {path}: {error}.") from error
