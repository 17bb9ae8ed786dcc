import pytest
from playwright.sync_api import expect

from spanseed.storage import runs
from tests.helpers import add_file, add_types, exported, predict, shown

TEXTS = ["Took zinc, then zinc.", "No zinc today.", "Some tin and **iron**."]


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", " ".join(TEXTS))


def everything(project):
    return [shown(project, number) for number in (1, 2, 3)]


def test_label_once_accept_everywhere_and_undo(app, project):
    app.page.set_viewport_size({"width": 1280, "height": 800})
    app.open("label", project)
    app.word("zinc").dblclick()
    app.press("1", "/")
    app.sees("2 occurrences of “zinc”")
    app.click("Label 2 as Drug", app.dialog)
    app.sees("Labelled 2 occurrences of “zinc” as Drug.")
    expect(app.page.get_by_role("button", name="Undo this")).to_be_in_viewport(ratio=1)
    expect(app.page.locator("mark")).to_have_count(2)
    assert everything(project)[:2] == [
        "Took [zinc|Drug], then [zinc|Drug].",
        "No [zinc|Drug] today.",
    ]
    assert exported(project) == []

    app.click("Undo this")
    app.sees("Undone")
    expect(app.page.locator("mark.own")).to_have_count(1)
    assert everything(project) == ["Took [zinc|Drug], then zinc.", *TEXTS[1:]]


def test_a_group_is_taken_as_it_was_shown(app, project):
    predict(project, runs.LIVE, 1, (5, 9, 1, 0.9), (16, 20, 1, 0.9))
    app.open("terms", project)
    app.page.get_by_text("Suggested terms").click()
    app.sees("2 occurrences of “zinc”")
    predict(project, runs.LIVE, 2, (25, 29, 1, 0.9))
    app.tick_first_row(x=35)
    app.click("Reject 1")
    app.sees("Rejected 1 occurrence")
    assert everything(project)[:2] == ["Took [zinc|Drug?], then zinc.", "No [zinc|Drug?] today."]


def test_a_term_list_from_a_spreadsheet(app, project):
    app.open("terms", project)
    app.page.get_by_text("Term lists").click()
    content = b"Our metals;\r\nid;Name\r\n1;Tin\r\n;\r\n2;**iron**\r\n"
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    app.page.locator("input[type=file]").set_input_files(file)
    app.sees("2 terms: Tin · **iron**")
    app.settle()
    app.click("Add to Drug")
    app.sees("The list for Drug has 2 terms")
    app.settle()
    app.click("Label 2 as Drug")
    app.sees("Labelled 2 occurrences")
    assert shown(project, 3) == "Some [tin|Drug] and [**iron**|Drug]."
