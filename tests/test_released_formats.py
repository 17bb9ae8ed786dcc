"""What a release stored must open, whole, in every later one. Never make these files anew."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import spanseed
from spanseed.storage import types
from spanseed.storage.project import Project
from spanseed.workflows.annotation import history
from tests.helpers import add_file, decide, exported_documents, rows, shown

RELEASED = Path(__file__).parent / "released"


def test_a_project_of_format_1(tmp_path):
    spanseed.restore(RELEASED / "project-1.zip", tmp_path / "project")
    project = Project.open(tmp_path / "project")
    assert [shown(project, number) for number in (1, 2, 3, 4)] == [
        "💊 Took [folic acid|Drug] for a [cold|Symptom].",
        "Stopped [zinc|Drug].",
        "Then [iron|Drug?].",
        "Had a [rash|Symptom]",
    ]
    first, check = exported_documents(project, "all")
    assert [s.status for s in first.sentences] == ["confirmed", "draft", "predicted"]
    assert (first.source, first.columns, check.pretokenized) == ("a.jsonl", {"case": 7}, True)
    assert [v.author for v in history.versions(project, 1)[1]] == ["tester", "importer"]
    with project.reading() as db:
        assert [t.description for t in types.all_types(db)] == ["A medicine.", ""]
    assert add_file(project, "b.txt", first.text).duplicates.documents == [("b.txt", "a.jsonl")]
    decide(project, 3)
    assert shown(project, 3) == "Then iron."


@pytest.mark.parametrize("full_precision", [False, True])
def test_a_model_of_format_1(full_precision):
    model = spanseed.load(RELEASED / "model-1", full_precision=full_precision, progress=False)
    found = model.tag("She took metformin and had dizziness.")
    assert [(e.text, e.label) for e in found] == [("metformin", "Drug"), ("dizziness", "Symptom")]


def test_migrating_backs_up_first_and_keeps_every_row(tmp_path):
    def tables(path):
        """The columns that format 1 has."""
        widths = {"labels": 4, "revisions": 9, "predicted_spans": 6, "types": 8, "rejections": 3}
        with closing(sqlite3.connect(path)) as db:
            return {
                name: {row[:width] for row in db.execute(f"SELECT * FROM {name}")}
                for name, width in (widths | {"all_sentences": 13, "label_counts": 4}).items()
            }

    shutil.unpack_archive(RELEASED / "project-1.zip", tmp_path)
    before = tables(tmp_path / "project.sqlite")
    (backup,) = Project.open(tmp_path).backups()
    assert tables(tmp_path / "project.sqlite") == tables(backup) == before


def test_a_migrated_project_has_the_schema_of_a_new_one(tmp_path, project):
    shutil.unpack_archive(RELEASED / "project-1.zip", tmp_path / "old")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert rows(Project.open(tmp_path / "old"), schema) == rows(project, schema)
    assert rows(Project.open(tmp_path / "old"), "PRAGMA foreign_key_check") == []


# It dies as the migration reaches a given statement.
KILLED = """
import os, sqlite3, sys
from pathlib import Path
from spanseed.storage.project import Project
connect = sqlite3.connect
def dying(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: sys.argv[2] in sql and os._exit(9))
    return connection
sqlite3.connect = dying
Project.open(Path(sys.argv[1]))
"""


def test_a_kill_in_mid_migration_leaves_format_1_whole(tmp_path):
    shutil.unpack_archive(RELEASED / "project-1.zip", tmp_path)

    def dump():
        with closing(sqlite3.connect(tmp_path / "project.sqlite")) as db:
            return db.execute("SELECT sql FROM sqlite_master").fetchall(), db.execute(
                "SELECT * FROM labels"
            ).fetchall()

    before = dump()
    for statement in ("DROP TABLE old_labels", "CREATE TABLE flags", "INSERT INTO abbreviations"):
        assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, statement]).returncode == 9
        assert dump() == before
    assert shown(Project.open(tmp_path), 2) == "Stopped [zinc|Drug]."
