import pytest
from playwright.sync_api import expect

from spanseed.storage import runs
from tests.helpers import add_file, add_types, exported, predict, rows


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Took vit. Zinc too. Then tin Slept well.")
    add_file(project, "b.txt", "Another one.")


def test_joining_and_splitting(app, project):
    sentence = app.page.locator(".sentence")
    app.open("label", project)
    app.click("Join with next")
    expect(sentence).to_have_text("Took vit. Zinc too.")
    app.drag(app.word("vit"), app.word("Zinc"))
    app.press("1", "Enter")
    expect(sentence).to_have_text("Then tin Slept well.")
    expect(app.page.get_by_role("button", name="Join with next")).to_be_disabled()
    app.word("Slept").click()
    app.click("Split here")
    expect(sentence).to_have_text("Then tin")
    app.press("Enter")
    expect(sentence).to_have_text("Slept well.")
    app.saved()
    assert exported(project) == ["Took [vit. Zinc|Drug] too. Then tin"]


def test_a_whole_document_is_corrected_accepted_and_undone_at_once(app, project):
    page = app.page
    predict(project, runs.LIVE, 2, (10, 14, 1, 0.9))
    app.open("label", project)
    app.click("Whole document")
    expect(page.locator(".passage")).to_have_count(3)
    page.locator(".word", has_text="tin").click()
    app.press("1")
    app.click("Accept all 3")
    app.saved()
    assert exported(project) == ["Took vit. [Zinc|Drug] too. Then [tin|Drug] Slept well."]
    app.press("u")
    app.saved()
    assert exported(project) == []
    assert rows(project, "SELECT text FROM current_labels") == [("tin",)]

    app.click("Accept all 3")
    app.click("One sentence at a time")
    expect(page.locator(".passage")).to_have_count(1)
    app.press("ArrowDown")
    expect(page.locator(".sentence")).to_have_text("Another one.")


def test_search_leads_the_queue(app, project):
    app.open("label", project)
    app.type_in("Search", "ANOTH")
    expect(app.page.locator(".sentence")).to_have_text("Another one.")
