import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.storage import migrations, types
from spanseed.storage.connections import reusing_connections
from spanseed.storage.project import DATABASE, Project
from tests.helpers import add_file, decide, exported, jsonl, rows


def test_the_version_counts_the_migrations(project):
    with project.reading() as db:
        assert (migrations.version_of(db), migrations.migrations.pending(db)) == (
            migrations.VERSION,
            [],
        )


def test_copying_the_folder_copies_the_project(project, tmp_path):
    add_file(project, "a.jsonl", jsonl("Took [aspirin|Drug]."))
    copy = shutil.copytree(project.folder, tmp_path / "odd ?#% name")
    assert exported(Project.open(copy)) == ["Took [aspirin|Drug]."]


def test_a_newer_file_is_refused(project):
    with project.writing() as db:
        db.table("_sqlite_migrations").insert({"migration_set": "spanseed", "name": "future"})
    with pytest.raises(SpanseedError, match="newer spanseed"):
        Project.open(project.folder)


def test_a_damaged_file_is_refused_and_left_alone(project):
    (project.folder / DATABASE).write_bytes(b"not a database" * 100)
    with pytest.raises(SpanseedError, match="not a database"):
        Project.open(project.folder)
    assert (project.folder / DATABASE).read_bytes() == b"not a database" * 100


def test_a_failed_transaction_leaves_nothing(project):
    with pytest.raises(SpanseedError), project.writing() as db:
        types.add(db, "Drug")
        types.add(db, "drug")
    assert rows(project, "SELECT * FROM types") == []


def test_a_reused_connection_keeps_transactions_apart(project):
    with reusing_connections():
        with project.writing() as first:
            types.add(first, "Drug")
            with project.reading() as inner:
                assert types.all_types(inner) == []
        with suppress(ZeroDivisionError), project.writing() as failing:
            types.add(failing, "Lost")
            raise ZeroDivisionError
        assert failing.conn is inner.conn
        with project.reading() as last:
            assert [one.name for one in types.all_types(last)] == ["Drug"]
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        last.execute("SELECT 1")


def test_writers_wait_for_each_other(project):
    add_file(project, "a.txt", "One.")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: decide(project, 1), range(100)))
    assert rows(project, "SELECT count(*) FROM revisions") == [(100,)]


@pytest.mark.parametrize(
    "sql",
    ["UPDATE revisions SET author = ''", "UPDATE labels SET end = 1", "DELETE FROM documents"],
)
def test_the_database_itself_guards_peoples_work(project, sql):
    add_file(project, "a.jsonl", jsonl("Took [aspirin|Drug]."))
    decide(project, 1, (0, 4, 1))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), project.writing() as db:
        db.execute(sql)


def test_a_copy_that_cannot_be_written_blames_its_own_path(project, tmp_path):
    with pytest.raises(OSError, match="cannot be written") as failure:
        project.copy_database(tmp_path / "missing" / "copy.sqlite")
    assert "missing" in failure.value.filename
