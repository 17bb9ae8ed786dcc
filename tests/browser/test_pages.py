import pytest
from playwright.sync_api import expect

from spanseed.workflows.projects import catalog
from tests.helpers import add_file, eventually, exported, jsonl, rows
from tests.mediawiki import DRUG


@pytest.fixture
def description(app, project):
    app.open("types", project)
    return app.page.get_by_role("textbox", name="Description")


def test_the_demo_can_be_resumed_renamed_and_deleted(app):
    app.open()
    app.click("Try the demo")
    app.sees("enough examples to adapt the model")
    app.editing()
    app.press("ArrowUp")
    app.sees("model-labelled")
    app.go("Export")

    app.open()
    app.sees("12 of 272 sentences confirmed")
    app.click("Open")
    app.sees("How the file begins")

    app.go("Projects")
    app.click("Rename")
    app.type_in("New name", "Mine")
    app.click("Save")
    expect(app.page.locator(".ss-name")).to_have_text("Mine")
    app.click("Delete")
    app.sees("12 confirmed sentences will be deleted")
    app.click("Delete for good")
    app.sees("Welcome to spanseed")
    assert catalog.project_keys() == []


def test_a_double_click_makes_one_project(app, project):
    app.open()
    app.page.get_by_role("textbox", name="Project name").fill("Fossils")
    app.page.get_by_role("button", name="Create project").dblclick(delay=60)
    expect(app.page.locator(".ss-project")).to_have_text("Fossils")
    assert sorted(catalog.project_keys()) == ["fossils", "trial"]


def test_an_ambiguous_name_offers_a_choice(app, description):
    app.type_in("Name", "Mercury")
    app.page.get_by_text("Mercury (element)").click()
    expect(description).to_have_value("Mercury is a liquid metal.")
    source = app.page.get_by_role("link", name="this Wikipedia page")
    expect(source).to_have_attribute("href", "https://en.wikipedia.org/wiki/Mercury_%28element%29")
    app.page.get_by_text("Mercury (planet)").click()
    expect(description).to_have_value("Mercury is the planet nearest the Sun.")
    app.type_in("Description", "Mercury is the planet nearest our Sun.")
    app.type_in("Name", "Xyzzy")
    expect(source).to_have_count(0)


def test_a_half_typed_type_and_an_overlong_paste_are_not_lost(app, description):
    app.type_in("Name", "Xyzzy")
    app.sees("Wikipedia has no page")
    app.type_in("Description", "long " * 300)
    app.sees("A description can have 1,000 characters, and this has 1,499.")
    app.go("Texts")
    app.go("Types")
    expect(app.page.get_by_role("textbox", name="Name", exact=True)).to_have_value("Xyzzy")
    expect(description).to_have_value("long " * 300)


def test_a_filled_description_follows_the_language_until_it_is_edited(app, description):
    app.type_in("Name", "Drug")
    expect(description).to_have_value(DRUG)
    app.choose("Wikipedia language", "Deutsch")
    expect(description).to_have_value("Drug ist das englische Wort für Arzneimittel.")
    app.type_in("Description", "My own words.")
    app.choose("Wikipedia language", "Simple English")
    app.sees("Wikipedia has no page")
    expect(description).to_have_value("My own words.")


def test_typing_while_wikipedia_is_slow_is_not_overwritten(app, project, description, wiki):
    wiki.gate.clear()
    app.type_in("Name", "Drug")
    app.sees("Asking Wikipedia")
    description.press_sequentially("My own")
    wiki.gate.set()
    app.sees("this Wikipedia page")
    description.press_sequentially(" words.")
    app.click("Add type")
    app.sees("key 1")
    assert rows(project, "SELECT description FROM types") == [("My own words.",)]


def test_a_click_that_crosses_the_description_on_its_way_does_not_lose_it(app, project):
    held = []

    def hold_back_the_description(browser_side):
        def pass_on(message):
            if held or DRUG.encode() in message:
                held.append(message)
            else:
                browser_side.send(message)

        browser_side.connect_to_server().on_message(pass_on)

    app.page.route_web_socket("**/stream", hold_back_the_description)
    app.open("types", project)
    app.type_in("Name", "Drug")
    eventually(lambda: app.page.wait_for_timeout(10) or held)
    app.page.get_by_role("button", name="Add type").dispatch_event("click")
    saved = "SELECT description FROM types"
    assert eventually(lambda: app.page.wait_for_timeout(10) or rows(project, saved)) == [(DRUG,)]


def test_a_silent_wikipedia_does_not_stop_the_person(app, project, description, wiki):
    wiki.gate.clear()
    app.type_in("Name", "Drug")
    app.sees("Wikipedia did not answer")
    app.type_in("Description", "Typed.")
    app.click("Add type")
    app.sees("key 1")
    assert rows(project, "SELECT description, source_url FROM types") == [("Typed.", None)]


def test_rename_merge_and_delete_say_how_many_labels_they_touch(app, project):
    add_file(project, "a.jsonl", jsonl("[a|Pill] [b|Pill] [c|Tablet] [d|Other]"))
    app.open("types", project)
    app.click("Merge")
    app.sees("Its 2 labels will become Tablet")
    app.click("Merge types")
    app.sees("key 2 · 3 labels")
    expect(app.dialog).to_have_count(0)

    app.click("Edit")
    app.sees("applies to its 3 labels")
    app.dialog.get_by_role("textbox", name="Name").fill("Drug")
    app.choose("Hotkey", "7")
    expect(app.dialog.get_by_role("textbox", name="Description")).to_have_value(DRUG)
    app.click("Save")
    app.sees("key 7 · 3 labels")

    app.page.get_by_role("button", name="Delete").last.click()
    app.sees("Other and its 1 label will be removed")
    app.click("Delete type")
    expect(app.page.locator(".ss-chip")).to_have_count(1)
    assert exported(project) == ["[a|Drug] [b|Drug] [c|Drug] d"]


def test_a_project_is_downloaded_and_restored(app, project):
    add_file(project, "a.jsonl", jsonl("[zinc|Drug] helps"))
    app.open()
    app.click("Copies")
    with app.page.expect_download() as arriving:
        app.click("Download archive")
    app.open()
    app.page.get_by_text("Restore a project from an archive").click()
    app.upload({"trial.zip": arriving.value.path().read_bytes()})
    app.click("Restore project")
    expect(app.page.locator(".ss-project")).to_have_text("Trial, restored")
    assert exported(catalog.open_project("trial-2")) == ["[zinc|Drug] helps"]
