import pytest
from playwright.sync_api import expect

from spanseed.storage import runs
from tests.helpers import add_file, add_types, decide, eventually, exported, predict, rows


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


def test_search_leads_the_queue_and_hands_the_keys_back(app, project):
    app.open("label", project)
    app.page.get_by_role("textbox", name="Search").fill("ANOTH")
    app.press("Enter")
    expect(app.page.locator(".sentence")).to_have_text("Another one.")
    app.press("ArrowRight", "1")
    assert app.sentence() == "[Another|Drug] one."


def test_undo_outlasts_the_document_view_and_takes_a_join_back(app, project):
    app.open("label", project)
    app.press("Enter")
    app.click("Whole document")
    expect(app.page.locator(".passage")).to_have_count(3)
    app.click("Join with previous")
    app.sees("Only one half was confirmed")
    app.page.route("**/editor/recut", lambda request: request.abort(), times=1)
    app.press("u")
    app.sees("The app is not answering")
    app.press("u")
    expect(app.page.locator(".passage")).to_have_count(3)
    assert exported(project) == ["Took vit."]
    app.press("u")
    app.saved()
    assert exported(project) == []


def test_accept_all_asks_if_part_of_the_text_is_off_the_screen(app, project):
    add_file(project, "c.txt", "A long report.\n\n" * 60)
    app.open("label", project, sentence=5)
    app.click("Whole document")
    app.click("Accept all 60")
    app.sees("Not all 60 fit on the screen")
    assert exported(project) == []
    app.click("Accept all 60")
    app.saved()
    assert len(exported(project)) == 1


def test_suggestions_reach_a_bare_sentence_and_one_that_was_passed(app, project):
    app.open("label", project)
    app.press("s")
    app.saved()
    predict(project, runs.LIVE, 1, (5, 8, 1, 0.9))
    predict(project, runs.LIVE, 2, (10, 14, 1, 0.9))
    decide(project, 4)  # stands for the live worker's news
    eventually(lambda: app.sentence() == "[Zinc|Drug?] too.", 30)
    app.press("-")
    assert app.sentence() == "Zinc too."
    app.press("ArrowUp")
    assert app.sentence() == "Took [vit|Drug?]."


def test_review_opens_at_the_head_of_its_queue(app, project):
    for number in (1, 3):
        predict(project, runs.LIVE, number)
    decide(project, 2)
    app.open("review", project)
    assert app.sentence() == "Took vit."


def test_a_long_document_has_an_address_paragraphs_and_comes_as_it_is_read(app, project):
    add_file(project, "c.txt", "First one. Same paragraph.\n\n" + "Zinc again here.\n\n" * 600)
    predict(project, runs.LIVE, 9, (64, 68, 1, 0.9))
    app.open("label", project, document=3)
    expect(app.page.locator(".block").first).to_have_text("First one. Same paragraph.")
    expect(app.page.locator(".passage")).to_have_count(250)
    app.press(".")
    assert app.sentence() == "[Zinc|Drug?] again here."
    app.press("Enter")
    expect(app.page.locator(".entity .count")).not_to_have_text("1")  # those below have it too
    assert app.page.locator(".passage").nth(2).locator("mark").count() == 0
    app.page.locator(".passage").last.scroll_into_view_if_needed()
    expect(app.page.locator(".passage")).to_have_count(500)
    expect(app.page.locator(".accept")).to_be_in_viewport()
