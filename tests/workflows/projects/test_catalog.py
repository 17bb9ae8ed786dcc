from concurrent.futures import ThreadPoolExecutor

import pytest

from spanseed.demo import create_demo
from spanseed.engine.errors import SpanseedError
from spanseed.workflows.projects import catalog
from tests.helpers import add_types


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("Rock samples", "rock-samples"),
        ("../../up", "project-up"),
        ("CON", "project-con"),
        ("💊", "project"),
    ],
)
def test_any_name_gives_a_safe_folder_of_its_own(name, folder):
    made = [catalog.create_project(name + mark).folder for mark in ("", "!")]
    assert made == [catalog.home_folder() / folder, catalog.home_folder() / f"{folder}-2"]


def test_a_key_cannot_leave_the_home_folder(project):
    with pytest.raises(SpanseedError, match="no longer there"):
        catalog.open_project(f"../home/{project.folder.name}")


def test_deleting_leaves_nothing(project):
    catalog.delete_project(project)
    assert list(catalog.home_folder().iterdir()) == []


def test_names_are_unique_but_an_empty_project_can_be_made_twice(project):
    assert catalog.create_project(" trial ") == project
    add_types(project, "Drug")
    with pytest.raises(SpanseedError, match="already a project"):
        catalog.create_project("TRIAL")
    catalog.rename_project(project, "TRIAL")
    assert catalog.free_name("Trial") == "Trial (2)"


@pytest.mark.parametrize("create", [create_demo, lambda: catalog.create_project("Fossils")])
def test_both_halves_of_a_double_click_get_one_project(create):
    with ThreadPoolExecutor() as pool:
        first, second = (pool.submit(create) for _ in range(2))
    assert first.result() == second.result()
    assert len(catalog.project_keys()) == 1
