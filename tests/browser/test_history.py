from playwright.sync_api import expect

from tests.browser.driving import App
from tests.helpers import add_file, add_types, eventually, shown


def test_the_later_of_two_tabs_is_told_and_can_go_back_to_the_other(app, project):
    add_types(project, "Drug", "Symptom")
    add_file(project, "a.txt", "Took zinc daily. Slept.")
    other = App(app.page.context.new_page(), app.url)
    for tab in (other, app):
        tab.open("label", project)
        tab.word("zinc").dblclick()
    for tab, key in ((other, "1"), (app, "2")):
        tab.press(key)
        tab.saved()
    app.sees("Sentence 1 was also changed elsewhere. Both versions are kept.")
    expect(other.page.locator(".crossed")).to_be_hidden()

    app.click("Compare")
    expect(app.dialog.locator("mark small")).to_have_text(["Symptom", "Drug"])
    app.click("Restore")
    eventually(lambda: app.sentence() == "Took [zinc|Drug] daily.", 30)
    assert shown(project, 1) == "Took [zinc|Drug] daily."
