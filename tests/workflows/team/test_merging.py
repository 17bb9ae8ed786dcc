"""People on separate laptops."""

import json
from pathlib import Path

import pytest

import spanseed
from spanseed.storage.project import Project
from spanseed.workflows.annotation import boundaries
from spanseed.workflows.projects import entity_types
from spanseed.workflows.team.agreement import AgreementReport
from tests.helpers import add_file, add_types, exported, jsonl, mark, rows, shown, stored

TEXT = "Took zinc. No change. Took IL-2. No change."


@pytest.fixture(autouse=True)
def texts(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_types(project, "Drug")
    add_file(project, "a.txt", TEXT)


def bring(project, name, content, person="Bo"):
    Path(name).write_text(content)
    return spanseed.import_files(project.folder, [name], person=person)


def size(project):
    return rows(project, "SELECT (SELECT count(*) FROM revisions), count(*) FROM sentences")[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.jsonl", jsonl("Took  [zinc|DRUG].\nNo change. Took [IL-2|Drug]. No change.")),
        ("b.jsonl", jsonl("Took [IL-2|Drug]. No change.", "Took [zinc|Drug]. No change.")),
        (
            "b.conll",
            "Took O\nzinc B-Drug\n. O\n\n"
            + "No O\nchange O\n. O\n\n" * 2
            + "Took O\nIL-2 B-Drug\n. O\n",
        ),
    ],
    ids=["respaced", "excerpts", "conll"],
)
def test_labels_land_on_the_text_that_is_there_and_only_once(project, name, content):
    for _ in range(2):
        assert bring(project, name, content)["documents"] == 0
        assert size(project) == (4, 4)
    assert exported(project, by="bo") == [
        "Took [zinc|Drug]. No change. Took [IL-2|Drug]. No change."
    ]


def test_an_excerpt_finds_the_right_one_of_two_equal_sentences(project):
    row = {
        "text": "No change.",
        "spans": [[3, 9, "Drug"]],
        "excerpt_of": {"document": 1, "start": 33},
    }
    bring(project, "b.jsonl", json.dumps(row))
    assert rows(project, "SELECT sentence_id FROM revisions") == [(4,)]


def test_a_new_text_is_added_once_and_an_edge_inside_a_word_is_kept(project):
    content = jsonl("Other [tin|Drug]. No change.", "Took [zin|Drug]c.")
    assert [bring(project, "b.jsonl", content)["documents"] for _ in range(2)] == [1, 0]
    assert exported(project) == ["Took [zin|Drug]c.", "Other [tin|Drug]. No change."]


def test_two_people_into_a_new_project_and_out_again(tmp_path):
    new = Project(tmp_path / "new")
    bring(new, "a.jsonl", jsonl("[a|X] b", "[c|X] d"), "Ann")
    bring(new, "b.jsonl", jsonl("[a|X] b", "c [d|X]"), "Bo")
    with pytest.warns(UserWarning, match="Disputed sentences.*: 1"):
        assert spanseed.export(new.folder, "settled.jsonl")["confirmed"] == 1
    spanseed.export(new.folder, "back.jsonl", by="Bo")
    assert spanseed.evaluate("b.jsonl", "back.jsonl")["f1"] == 1
    with pytest.raises(spanseed.SpanseedError, match=r"the people are .*Ann, Bo"):
        spanseed.export(new.folder, "back.jsonl", by="Cy")


def test_a_copy_of_the_project_comes_back_again_and_again(project, tmp_path):
    mark(project, 1, "Took [zinc|Drug].")
    hers = copy_of(project, tmp_path)
    mark(project, 3, "Took [IL-2|Drug].")
    for marked in ("Took [IL|Drug]-2.", "Took [IL-2|Drug]."):
        mark(hers, 3, marked)
        spanseed.archive(hers.folder, "hers.zip")
        for _ in range(2):
            spanseed.import_files(project.folder, ["hers.zip"], person="Bo")
        assert exported(project, by="Bo") == [marked]  # and not what her copy had from us
    assert size(project) == (4, 4)
    assert (AgreementReport.of(project).overall().sentences, len(exported(project))) == (1, 2)


def test_her_copy_of_my_old_labels_never_replaces_my_new_ones(project, tmp_path):
    mark(project, 1, "Took [zinc|Drug].")
    spanseed.export(project.folder, "monday.jsonl")
    mark(project, 1, "Took zinc.")
    hers = Project.create(tmp_path / "hers", "Hers")
    spanseed.import_files(hers.folder, ["monday.jsonl"], person="Cy")
    spanseed.archive(hers.folder, "hers.zip")
    spanseed.import_files(project.folder, ["hers.zip"], person="Bo")
    assert (exported(project), size(project)) == (["Took zinc."], (2, 4))


def test_my_labels_do_not_become_hers_when_she_splits_a_sentence(project, tmp_path):
    mark(project, 1, "Took [zinc|Drug].")
    boundaries.split(copy_of(project, tmp_path), 1, 1)
    spanseed.archive("hers", "hers.zip")
    spanseed.import_files(project.folder, ["hers.zip"], person="Bo")
    assert size(project) == (1, 4)


def test_a_disputed_text_is_not_replaced_by_a_copy(project):
    bring(project, "a.jsonl", jsonl("Other [tin|Drug]."), "Ann")
    bring(project, "b.jsonl", jsonl("[Other|Drug] tin."), "Bo")
    Path("c.jsonl").write_text(jsonl("[Other tin|Drug].", "More."))
    with pytest.warns(UserWarning, match="already labelled|another file"):
        spanseed.import_files(project.folder, ["c.jsonl"], skip_duplicates=True)
    assert exported(project, by="Ann") == ["Other [tin|Drug]."]


def copy_of(project, tmp_path):
    spanseed.archive(project.folder, "mine.zip")
    spanseed.restore("mine.zip", "hers")
    return Project.open(tmp_path / "hers")


@pytest.mark.parametrize("synonyms", [False, True])
def test_merging_her_name_for_a_type_drops_none_of_my_labels(project, synonyms):
    mark(project, 1, "Took [zinc|Drug].")
    mark(project, 3, "Took [IL-2|Drug].")
    bring(project, "b.jsonl", jsonl("Took [zinc|MED]. No change. Took IL-2. No change."))
    entity_types.merge(project, 2, into=1, synonyms=synonyms)
    assert [stored(project, number).status for number in (1, 3)] == ["confirmed", "disputed"]
    f1 = AgreementReport.of(project).overall().f1
    assert (f1 and f1.value) == (pytest.approx(2 / 3) if synonyms else None)


def test_an_archive_with_another_name_for_a_type_is_compared_once_they_are_merged(
    project, tmp_path
):
    mark(project, 1, "Took [zinc|Drug].")
    hers = Project.create(tmp_path / "hers", "Hers")
    add_types(hers, "MED")
    add_file(hers, "a.txt", TEXT)
    mark(hers, 1, "Took zinc.")
    spanseed.archive(hers.folder, "hers.zip")
    spanseed.import_files(project.folder, ["hers.zip"], person="Bo")
    assert stored(project, 1).status == "confirmed"
    entity_types.merge(project, 2, into=1, synonyms=True)
    assert stored(project, 1).status == "disputed"


def test_her_archive_corrects_her_earlier_file_and_an_old_file_does_not_pass_unseen(
    project, tmp_path
):
    hers = copy_of(project, tmp_path)
    mark(hers, 3, "Took [IL|Drug]-2.")
    spanseed.export(hers.folder, "old.jsonl")
    mark(hers, 3, "Took [IL-2|Drug].")
    spanseed.archive(hers.folder, "hers.zip")
    for name in ("old.jsonl", "hers.zip"):
        spanseed.import_files(project.folder, [name], person="Bo")
    assert exported(project, by="Bo") == ["Took [IL-2|Drug]."]
    with pytest.warns(UserWarning, match="labelled otherwise in the app"):
        spanseed.import_files(project.folder, ["old.jsonl"], person="Bo")


def test_an_excerpt_that_begins_inside_a_sentence_is_no_new_text(project, tmp_path):
    hers = copy_of(project, tmp_path)
    mark(hers, boundaries.split(hers, 3, 1).made[1], "[IL-2|Drug].")
    mark(hers, 4, "No change.")
    spanseed.export(hers.folder, "hers.jsonl")
    assert spanseed.import_files(project.folder, ["hers.jsonl"], person="Bo")["documents"] == 0
    assert [stored(project, number).status for number in (3, 4)] == ["draft", "confirmed"]
    assert shown(project, 3) == "Took [IL-2|Drug]."


def test_the_new_texts_of_an_archive_can_be_reserved(project, tmp_path):
    hers = Project.create(tmp_path / "hers", "Hers")
    add_file(hers, "b.jsonl", jsonl("Other [tin|Drug]."))
    spanseed.archive(hers.folder, "hers.zip")
    spanseed.import_files(project.folder, ["hers.zip"], person="Bo", reserve=True)
    assert stored(project, 5).reserved


def test_her_export_warns_of_a_type_that_she_never_looked_for(project):
    bring(project, "b.jsonl", jsonl("Took [zinc|Drug]."))
    add_types(project, "Person")
    with pytest.warns(UserWarning, match="Bo has not checked for “Person”: 1"):
        spanseed.export(project.folder, "back.conll", by="Bo")
