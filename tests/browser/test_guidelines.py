"""Guidelines, flags and nested labels, as one person meets them."""

import pytest
from playwright.sync_api import expect

from spanseed.workflows.projects import preferences
from tests.helpers import add_file, add_types, eventually, exported_documents, rows


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Court", "Town")
    add_file(project, "a.txt", "The Bonn District Court sat. It rose.")


def test_guidelines_open_beside_the_sentence_and_take_examples(app, project):
    app.open("types", project)
    expect(app.page.get_by_role("link", name="Agreement")).to_have_count(0)
    app.page.get_by_text("Guidelines and nested labels").click()
    app.page.get_by_role("textbox", name="Guidelines").fill("Leave out <the> article.")
    app.go("Label")  # with no click on Save
    app.word("Bonn").dblclick()
    app.press("?")
    panel = app.page.locator(".guidelines")
    expect(panel).to_contain_text("Leave out <the> article.")
    app.click("Pin as counter-example", panel)
    expect(panel.locator(".pin s")).to_have_text("Bonn")
    app.press("?")
    expect(panel).to_be_hidden()


def test_a_flag_waits_in_its_queue_until_it_is_settled(app, project):
    app.open("label", project)
    app.press("ArrowDown", "!")
    app.page.keyboard.type("Is 1 a court, sure?")  # none of these keys may reach the editor
    app.press("Enter")
    app.sees("⚑ Is 1 a court, sure?")
    app.open("label", project)
    app.page.get_by_text("Flagged", exact=True).click()
    expect(app.page.locator(".sentence")).to_have_text("It rose.")
    app.click("Settle")
    expect(app.page.locator(".flag")).to_have_count(0)
    assert exported_documents(project, "all")[0].unseen


def test_nested_and_crossing_labels_by_mouse_and_by_keyboard(app, project):
    app.open("types", project)
    app.page.get_by_text("Guidelines and nested labels").click()
    toggle = app.page.locator("label", has_text="Labels may lie inside")

    def switched_on():  # a click can miss while the panel is still unfolding
        if not toggle.locator("input").is_checked():
            toggle.get_by_text("Labels may lie inside").click()
        return toggle.locator("input").is_checked()

    eventually(switched_on, seconds=30, pause=1)
    eventually(lambda: preferences.is_nested(project))
    app.go("Label")
    app.drag(app.word("Bonn"), app.word("Court"))
    app.press("1", "ArrowRight", "2")
    expect(app.page.locator("mark mark")).to_have_count(1)
    app.drag(app.word("Court"), app.word("sat"))
    app.press("2")
    expect(app.page.locator("mark.resumed")).to_have_count(1)
    app.press("Enter")
    app.saved()
    (made,) = exported_documents(project)
    assert [(made.text[s.start : s.end], s.label) for s in made.spans] == [
        ("Bonn District Court", "Court"),
        ("Bonn", "Town"),
        ("Court sat", "Town"),
    ]
    app.press("ArrowUp")
    app.page.locator("mark mark").first.locator(".remove").click()
    app.saved()
    assert len(exported_documents(project)[0].spans) == 2


def test_a_note_that_was_typed_is_saved_when_she_moves_on(app, project):
    app.open("label", project)
    app.press("!")
    app.page.keyboard.type("A metal?")
    app.page.locator("[data-action=accept]").click()
    eventually(lambda: rows(project, "SELECT note FROM flags") == [("A metal?",)], seconds=20)
    expect(app.page.get_by_text("What is your doubt")).to_have_count(0)
