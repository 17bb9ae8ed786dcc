"""Two edits of one sentence, going back, backups and archives."""

import shutil
from dataclasses import replace

import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.files import File
from spanseed.engine.records import Status
from spanseed.storage import migrations, settings
from spanseed.storage.project import DATABASE, Project
from spanseed.workflows.annotation import boundaries, editor, history
from spanseed.workflows.projects import catalog, entity_types
from spanseed.workflows.team.actor import Actor
from spanseed.workflows.transfer import downloads
from tests.helpers import add_file, decide, decision, exported, jsonl, rows, shown, stored, zipped

LABELLED = ["Took [zinc|Drug] for a [cold|Illness]."]


@pytest.fixture(autouse=True)
def labelled(project):
    add_file(project, "a.jsonl", jsonl(*LABELLED))


def test_two_edits_are_both_kept_and_the_later_editor_is_told(project):
    seen = stored(project, 1).revision.token
    first, second = (replace(decision(1, (5, 9, kind)), follows=seen) for kind in (1, 2))
    assert editor.save(project, [first], Actor("one")).conflicted == []
    assert editor.save(project, [second], Actor("two")).conflicted == [1]
    _, versions = history.versions(project, 1)
    assert [(v.author, v.conflicted) for v in versions] == [
        ("two", True),
        ("one", False),
        ("importer", False),
    ]
    assert shown(project, 1) == "Took [zinc|Illness] for a cold."


def test_an_edit_of_a_sentence_that_was_split_meanwhile_is_in_the_history(project):
    boundaries.split(project, 1, 2)
    assert editor.save(project, [decision(1, (0, 4, 1))], Actor("late")) == ([], [1])
    sentence, (newest, *_) = history.versions(project, 1)
    history.restore(project, sentence.id, newest, Actor("late"))
    assert shown(project, sentence.id) == "[Took|Drug] zinc"


def test_restoring_is_a_new_revision(project):
    decide(project, 1, status=Status.SKIPPED)
    history.restore(project, 1, history.versions(project, 1)[1][-1], Actor("tester"))
    assert exported(project) == LABELLED
    assert len(history.versions(project, 1)[1]) == 3


def test_a_backup_comes_before_merging_and_deleting(project):
    entity_types.merge(project, 2, into=1)
    entity_types.delete(project, 1)
    copies = [catalog.restore_project(backup) for backup in project.backups()]
    assert list(map(exported, copies)) == [["Took [zinc|Drug] for a [cold|Drug]."], LABELLED]
    assert exported(project) == ["Took zinc for a cold."]


def test_a_backup_comes_before_a_migration(project, monkeypatch):
    monkeypatch.setattr(
        migrations.migrations, "_migrations", list(migrations.migrations._migrations)
    )
    monkeypatch.setattr(migrations, "VERSION", migrations.VERSION + 1)
    migrations.migrations(name="next")(lambda db: settings.put(db, "name", "Upgraded"))
    (backup,) = Project.open(project.folder).backups()
    shutil.copyfile(backup, backup.with_name(DATABASE))
    name = "SELECT value FROM settings WHERE key = 'name'"
    assert rows(project, name) + rows(Project(backup.parent), name) == [("Upgraded",), ("Trial",)]


def test_an_archive_restores_with_its_history(project):
    decide(project, 1, (5, 9, 2))
    copy = catalog.restore_project(File.of("trial.zip", downloads.archived(project)))
    assert copy != project
    assert history.versions(copy, 1) == history.versions(project, 1)


def test_no_entry_of_an_archive_leaves_the_project(project, tmp_path):
    names = ["../out.txt", f"{tmp_path}/out.txt", "models/run-1/../../../out.txt"]
    database = (project.folder / DATABASE).read_bytes()
    archive = zipped({DATABASE: database} | dict.fromkeys(names, "x"))
    assert exported(catalog.restore_project(File.of("../../a.zip", archive))) == LABELLED
    assert list(tmp_path.rglob("out.txt")) == []
    assert len(catalog.project_keys()) == 2


@pytest.mark.parametrize(
    ("entries", "cause"),
    [({"a.txt": "x"}, "is not an archive"), ({DATABASE: "x" * 999}, "damaged")],
)
def test_another_archive_leaves_nothing(project, entries, cause):
    with pytest.raises(SpanseedError, match=f"a.zip: .*{cause}"):
        catalog.restore_project(File.of("a.zip", zipped(entries)))
    assert list(project.folder.parent.iterdir()) == [project.folder]
