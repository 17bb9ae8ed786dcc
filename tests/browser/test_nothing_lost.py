import pytest
from playwright.sync_api import expect

from tests.browser.driving import App
from tests.helpers import add_file, add_types, eventually, rows
from tests.server import Server

DECIDED = "SELECT sentence_id, status FROM revisions ORDER BY id"
# All in one turn of the event loop: no answer from the server can come in between.
BURST = """keys => keys.forEach(
    key => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))"""


@pytest.fixture(autouse=True)
def text(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", " ".join(f"Sentence number {n}." for n in range(1, 301)))


def keys_and_results(count):
    keys = ["s" if number % 7 == 0 else "Enter" for number in range(1, count + 1)]
    return keys, [(n, "skipped" if key == "s" else "confirmed") for n, key in enumerate(keys, 1)]


def all_arrive(app, project, results):
    eventually(
        lambda: app.page.wait_for_timeout(20) or len(rows(project, DECIDED)) >= len(results), 30
    )
    assert rows(project, DECIDED) == results


@pytest.mark.parametrize("then", ["change page", "reload", "close the tab"])
def test_200_quick_decisions(app, project, then):
    keys, results = keys_and_results(200)
    app.open("label", project)
    app.press(*keys[:50])
    app.page.evaluate(BURST, keys[50:])
    if then == "change page":
        app.go("Export")
    elif then == "reload":
        app.open("label", project)
        assert app.sentence() == "Sentence number 201."
    else:
        old, app.page = app.page, app.page.context.new_page()
        old.close()
    all_arrive(app, project, results)


def test_decisions_that_never_left_are_sent_by_the_next_page_opened(app, project):
    keys, results = keys_and_results(20)
    app.open("label", project)
    app.page.evaluate("() => { window.fetch = () => Promise.reject(new Error()); }")
    app.press(*keys)
    app.sees("20 changes are kept here")
    old, app.page = app.page, app.page.context.new_page()
    old.close()
    assert rows(project, DECIDED) == []
    app.open("types", project)
    all_arrive(app, project, results)


def test_a_killed_server_gets_the_decisions_when_it_is_back(app, project, server):
    keys, results = keys_and_results(20)
    second = Server(server.home)
    with second:
        App(app.page, second.url).open("label", project)
    app.page.evaluate(BURST, keys)
    app.sees("The app is not answering")
    with second:
        all_arrive(app, project, results)


def test_with_the_server_stopped_no_dialog_covers_the_editor(app, project, server):
    with Server(server.home) as second:
        App(app.page, second.url).open("label", project)
    app.page.wait_for_function(
        "document.body.innerText.includes('Connection error')", polling="raf"
    )
    expect(app.dialog).to_have_count(0)
    app.press("Enter")
    assert app.sentence() == "Sentence number 2."


def test_a_decision_that_the_server_fails_on_holds_up_no_other(app, project):
    with project.writing() as db:
        db.execute(
            "CREATE TRIGGER faulty BEFORE INSERT ON revisions WHEN NEW.sentence_id = 2 "
            "BEGIN SELECT raise(ABORT, 'a fault of ours'); END"
        )
    keys, results = keys_and_results(4)
    app.open("label", project)
    app.page.evaluate(BURST, keys)
    app.sees("Sentence 2 could not be saved")
    all_arrive(app, project, [results[0], *results[2:]])
    with project.writing() as db:
        db.execute("DROP TRIGGER faulty")
    app.open("label", project)
    all_arrive(app, project, [results[0], *results[2:], results[1]])
