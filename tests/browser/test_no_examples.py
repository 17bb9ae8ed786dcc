from playwright.sync_api import expect

from spanseed.workflows import live
from tests.helpers import add_file, eventually

TEXT = "He was given heparin after a flight from Brazil. " * 8


def test_a_description_is_previewed_suggested_and_adapted_with_no_label(app, project):
    add_file(project, "a.txt", TEXT)
    live.switch(project, on=True)
    finds = app.page.locator(".ss-found")
    app.open("types", project)
    app.type_in("Name", "Xyzzy")
    app.sees("Wikipedia has no page")
    app.type_in("Description", "A sovereign state.")
    expect(finds).to_contain_text("Brazil", timeout=300_000)
    app.type_in("Description", "A drug that is used as a medicine.")
    expect(finds).to_contain_text("heparin")
    expect(finds).not_to_contain_text("Brazil")
    app.click("Add type")
    app.click("Next: label a few sentences")
    app.editing()
    eventually(lambda: "|Xyzzy?]" in app.sentence())

    app.go("Adapt")
    app.click("Adapt the model")
    app.sees("It learned from your descriptions", timeout=180_000)
