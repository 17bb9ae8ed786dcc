"""What a release stored must open, whole, in every later one. Never make these files anew."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import spanseed
from spanseed.storage import types
from spanseed.storage.project import Project
from spanseed.workflows.annotation import history
from tests.helpers import add_file, decide, exported_documents, shown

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
        with closing(sqlite3.connect(path)) as db:
            names = ("labels", "revisions", "predicted_spans", "types", "all_sentences")
            rejected = db.execute("SELECT revision_id, start, end FROM rejections").fetchall()
            return [rejected, *(db.execute(f"SELECT * FROM {n}").fetchall() for n in names)]

    shutil.unpack_archive(RELEASED / "project-1.zip", tmp_path)
    before = tables(tmp_path / "project.sqlite")
    (backup,) = Project.open(tmp_path).backups()
    assert tables(tmp_path / "project.sqlite") == tables(backup) == before
