from dataclasses import replace

import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.storage import labels, types
from tests.helpers import add_file, add_types, decide, exported, jsonl, rows


@pytest.fixture(autouse=True)
def three_types(project):
    add_file(project, "a.jsonl", jsonl("[a|A] [b|B] [c|C]"))


def test_renaming_merging_and_deleting_touch_no_label(project):
    before = rows(project, "SELECT * FROM labels")
    with project.writing() as db:
        types.update(db, replace(types.all_types(db)[2], name=" New  name "))
        types.merge(db, 1, into=2)
        types.merge(db, 2, into=3)
        assert labels.labels_by_type(db) == {3: 3}
    assert exported(project) == ["[a|New name] [b|New name] [c|New name]"]
    with project.writing() as db:
        types.delete(db, 3)
    assert exported(project) == ["a b c"]
    assert rows(project, "SELECT * FROM labels") == before


def test_a_label_on_its_way_follows_a_merge(project):
    with project.writing() as db:
        types.merge(db, 1, into=2)
    decide(project, 1, (0, 1, 1))
    assert exported(project) == ["[a|B] b c"]


def test_a_new_type_takes_a_freed_name_and_key_but_not_the_old_labels(project):
    with project.writing() as db:
        types.delete(db, 1)
    add_types(project, "A")
    with project.reading() as db:
        assert [t.hotkey for t in types.all_types(db)] == ["2", "3", "1"]
        assert len({t.colour for t in types.all_types(db)}) == 3
    assert exported(project) == ["a [b|B] [c|C]"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": " "}, "needs a name"),
        ({"name": "b"}, "already a type called “B”"),
        ({"hotkey": "2"}, "already belongs to “B”"),
        ({"hotkey": "s"}, "other than s and u"),
        ({"colour": "red;x"}, "not a colour"),
    ],
)
def test_bad_edits_are_refused(project, change, message):
    with pytest.raises(SpanseedError, match=message), project.writing() as db:
        types.update(db, replace(types.all_types(db)[0], **change))


def test_an_import_follows_a_merge(project):
    with project.writing() as db:
        types.merge(db, 1, into=2)
    add_file(project, "b.jsonl", jsonl("[d|A]"))
    assert exported(project)[-1] == "[d|B]"
