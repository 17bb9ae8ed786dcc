import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.workflows import home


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
    made = [home.create_project(name).folder for _ in range(2)]
    assert made == [home.home_folder() / folder, home.home_folder() / f"{folder}-2"]


def test_a_key_cannot_leave_the_home_folder(project):
    with pytest.raises(SpanseedError, match="no longer there"):
        home.open_project(f"../home/{project.folder.name}")


def test_deleting_leaves_nothing(project):
    home.delete_project(project)
    assert list(home.home_folder().iterdir()) == []
