"""Two people label the same ten sentences in separate browsers, and a third adjudicates."""

import sys

import pytest
from playwright.sync_api import expect
from seqeval.metrics import f1_score

from spanseed.workflows.projects import catalog
from spanseed.workflows.team import members
from tests.browser.driving import App
from tests.helpers import add_file, add_types, exported, until
from tests.server import Server

TEAM = [sys.executable, "-m", "spanseed", "--no-browser", "--team", "--owner", "Olga", "--port"]
WORDS = "zinc iron tin lead gold boron neon argon xenon radon".split()  # noqa: SIM905
# The key that each presses on each sentence's second word.
KEYS = {"Ann": "1111111111", "Bo": "1111111 22"}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("team") / "home", TEAM) as server:
        yield server


@pytest.fixture
def visitor(browser, server):
    """Each has cookies and storage of her own."""
    contexts, faults = [], []

    def visit(link):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 1000}))
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        app = App(contexts[-1].new_page(), server.url)
        app.page.goto(link)
        return app

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def test_label_twice_then_adjudicate(visitor, server, monkeypatch):
    monkeypatch.setenv(members.URL_VARIABLE, server.url)
    project = catalog.create_project("Trial")
    add_types(project, "Drug", "Metal")
    add_file(project, "a.txt", "\n".join(f"Took {word} daily." for word in WORDS), lines=True)
    owner = visitor(members.link_of(members.all_members()[0]))
    owner.go("Team")
    for name in ("Ann", "Bo", "Cy"):
        owner.type_in("Name", name)
        if name == "Cy":
            owner.page.get_by_text("Reviewer: also").last.click()
        owner.click("Invite")
        owner.sees(f"{name} · ")
        owner.settle()
    links = dict(
        zip(("Ann", "Bo", "Cy"), owner.page.locator("pre code").all_inner_texts(), strict=True)
    )
    owner.open("agreement", project)
    owner.page.get_by_role("tab", name="People").click()
    owner.page.get_by_role("spinbutton").fill("100")
    owner.click("Set the share")
    owner.sees("Saved.")

    annotators = {name: visitor(links[name]) for name in KEYS}
    for app in annotators.values():
        app.click("Open")
        app.editing()
    for _ in WORDS:
        for name, app in annotators.items():
            app.editing()
            word = app.sentence().split()[1]  # with no label on it, whoever came first
            app.word(word).dblclick()
            app.press(KEYS[name][WORDS.index(word)].strip() or "Escape", "Enter")
            app.saved()
    for app in annotators.values():
        app.sees("No more sentences here")
        expect(app.page.get_by_role("link", name="Export")).to_have_count(0)

    reviewer = visitor(links["Cy"])
    reviewer.click("Open")
    reviewer.go("Agreement")
    tags = [
        [[{"1": "B-Drug", "2": "B-Metal", " ": "O"}[key]] for key in own] for own in KEYS.values()
    ]
    reviewer.sees(f"{round(100 * f1_score(*tags))}% (")
    assert len(exported(project)) == 7
    reviewer.click("Adjudicate")
    reviewer.editing()
    reviewer.sees("Still disputed in the project: 3")
    names = reviewer.page.locator(".version .name")
    assert sorted(names.all_inner_texts()) == ["Ann", "Bo"]
    for picked in ("Ann", "Bo"):
        chosen = reviewer.page.locator(".version[aria-pressed=true]", has_text=picked)
        for _ in until(chosen.count, most=3):
            reviewer.press(".")
        reviewer.press("Enter")
    reviewer.press("Enter")
    reviewer.sees("No version is picked")
    reviewer.press("s", "ArrowUp")
    reviewer.word("daily").last.dblclick()
    reviewer.press("Enter")
    reviewer.sees("No version is picked")
    reviewer.press("Escape")
    reviewer.press("ArrowRight", "ArrowRight", "ArrowRight", "2", "Enter")
    reviewer.sees("No more sentences are disputed")
    reviewer.sees("Still disputed in the project: 0")
    reviewer.press("ArrowUp", "ArrowUp", "ArrowUp", ".")  # only a look at the other version
    expect(reviewer.page.locator(".version[aria-pressed=true]").first).to_contain_text("Bo")
    reviewer.press("ArrowDown", "ArrowUp")
    expect(reviewer.page.locator(".version[aria-pressed=true]").first).to_contain_text("Ann")
    reviewer.press(".")
    reviewer.click("Whole document")
    reviewer.click("One sentence at a time")
    expect(reviewer.page.locator(".version[aria-pressed=true]").first).to_contain_text("Ann")
    reviewer.saved()
    assert exported(project)[7:] == [
        "Took [argon|Drug] daily.",
        "Took [xenon|Metal] daily.",
        "Took radon [daily|Metal].",
    ]
    assert exported(project, by="Bo")[7] == "Took argon daily."

    owner.open("team")
    owner.click("Revoke")
    owner.sees("Revoked")
    annotators["Ann"].page.reload()
    annotators["Ann"].sees("You are signed out")
