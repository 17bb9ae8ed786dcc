from playwright.sync_api import expect

from tests.browser.driving import App
from tests.helpers import add_file, add_types, eventually, mark, shown


def test_the_later_of_two_tabs_is_told_and_can_go_back_to_the_other(app, project):
    add_types(project, "Drug", "Symptom")
    add_file(project, "a.txt", "Took zinc daily. Slept.")
    app.page.context.route("**/editor/news", lambda request: request.abort())  # neither is told
    other = App(app.page.context.new_page(), app.url)
    for tab in (other, app):
        tab.open("label", project)
        tab.word("zinc").dblclick()
    for tab, key in ((other, "1"), (app, "2")):
        tab.press(key)
        tab.saved()
    app.sees("Sentence 1 was also changed elsewhere. Both versions are kept.")
    expect(other.page.locator(".conflict")).to_be_hidden()

    app.page.context.unroute("**/editor/news")
    app.click("Compare")
    expect(app.dialog.locator("mark small")).to_have_text(["Symptom", "Drug"])
    app.click("Restore")
    eventually(lambda: app.sentence() == "Took [zinc|Drug] daily.", 30)
    assert shown(project, 1) == "Took [zinc|Drug] daily."


def test_a_second_tab_is_told_of_a_change(app, project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Took zinc daily. Slept.")
    app.open("label", project)
    app.press("Enter", "ArrowUp")
    app.saved()
    mark(project, 1, "Took [zinc|Drug] daily.")
    eventually(lambda: app.sentence() == "Took [zinc|Drug] daily.", 30)
    expect(app.page.locator(".undo")).to_be_disabled()  # it would take the other's label away
