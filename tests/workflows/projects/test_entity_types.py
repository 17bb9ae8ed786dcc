"""Types that come late, change their names, or merge."""

from dataclasses import replace

import pytest

import spanseed
from spanseed.workflows.annotation import history
from spanseed.workflows.projects import entity_types
from spanseed.workflows.projects.overview import unchecked_by_type
from spanseed.workflows.team.actor import Actor
from tests.helpers import add_file, add_types, exported, jsonl, mark


@pytest.fixture(autouse=True)
def labelled(project):
    add_file(project, "a.jsonl", jsonl("[zinc|Drug] for a cold"))


def test_an_export_names_the_type_that_nobody_looked_for(project, tmp_path):
    add_types(project, "Symptom")
    with pytest.warns(UserWarning, match="nobody has checked for “Symptom”: 1"):
        spanseed.export(project.folder, tmp_path / "out.conll")


def test_restoring_an_older_version_makes_the_type_unchecked_again(project):
    (symptom,) = add_types(project, "Symptom")
    mark(project, 1, "[zinc|Drug] for a [cold|Symptom]")
    assert unchecked_by_type(project) == {}
    history.restore(project, 1, history.versions(project, 1)[1][-1], Actor("tester"))
    assert unchecked_by_type(project) == {symptom: 1}


def test_merging_a_late_type_leaves_its_heir_unchecked(project):
    entity_types.merge(project, *add_types(project, "Vaccine"), into=1)
    assert unchecked_by_type(project) == {1: 1}


def test_a_file_that_uses_a_former_name_makes_no_second_type(project):
    entity_types.update(project, replace(entity_types.all_types(project)[0], name="Medicine"))
    add_file(project, "b.jsonl", jsonl("[iron|DRUG] too"))
    assert exported(project) == ["[zinc|Medicine] for a cold", "[iron|Medicine] too"]
    assert entity_types.by_any_name(project)["drug"].name == "Medicine"


def test_remembered_types_follow_renaming_and_merging(project):
    person, town, site = add_types(project, "Person", "Town", "Site")
    stored = {one.id: one for one in entity_types.all_types(project)}
    entity_types.update(project, replace(stored[person], name="Patient"))
    assert entity_types.current_ids(project, ["Person"]) == [person]
    entity_types.update(project, replace(stored[town], name="Person"))
    entity_types.merge(project, site, into=town)
    assert entity_types.current_ids(project, [person, site, town, 99]) == [person, town]
