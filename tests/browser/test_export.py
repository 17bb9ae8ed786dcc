import zipfile
from dataclasses import replace

from playwright.sync_api import expect

from spanseed.storage import runs
from spanseed.workflows.projects import entity_types
from spanseed.workflows.quality import checking
from tests.helpers import SUPPORT, add_file, add_types, jsonl, predict, rows


def test_a_download_asked_for_twice_at_once_arrives(app, project):
    add_file(project, "a.jsonl", jsonl("[zinc|Drug] helps"))
    app.open("export", project)
    with app.page.expect_download() as arriving:
        app.page.get_by_role("button", name="Download CoNLL").dblclick()
    assert arriving.value.path().read_text() == "zinc\tB-Drug\nhelps\tO\n\n"


def test_a_table_is_previewed_as_one(app, project):
    add_file(project, "a.jsonl", jsonl("[zinc|Drug] helps"))
    app.open("export", project)
    app.page.get_by_text("A spreadsheet").click()
    app.choose("Format", "Excel table")
    expect(app.page.locator("[role=gridcell]", has_text="a.jsonl")).to_be_attached()


def test_shares_that_were_typed_without_enter_are_used(app, project):
    add_file(project, "a.jsonl", jsonl(*(f"[zinc|Drug] {n}" for n in range(10))))
    app.open("export", project)
    app.page.get_by_text("Split by document").click()
    app.page.get_by_role("textbox", name="Shares").fill("60/20/20")
    with app.page.expect_download() as arriving:
        app.click("Download CoNLL")
    with zipfile.ZipFile(arriving.value.path()) as archive:
        assert archive.read("trial.train.conll").count(b"zinc") == 6


def test_looking_at_pages_changes_nothing(app, project):
    add_file(project, "a.jsonl", jsonl(*SUPPORT * 5), reserved=True)
    for number in range(1, 31):
        predict(project, runs.LIVE, number)
    checking.set_threshold(project, 0.8)
    before = rows(project, "SELECT * FROM settings WHERE key != 'export'")
    app.open("export", project)
    app.page.get_by_text("Also suggestions").click()
    app.sees("80%")
    for page in ("Quality", "Adapt", "Types", "Quality"):
        app.go(page)
    app.sees("80%")
    assert rows(project, "SELECT * FROM settings WHERE key != 'export'") == before


def test_a_masked_copy_warns_first_and_the_choices_are_remembered(app, project):
    add_file(project, "a.jsonl", jsonl("[Ann Lee|Person] took zinc."))
    add_file(project, "b.txt", "Then Lee left.")
    app.open("export", project)
    app.page.get_by_text("To read").click()
    app.choose("Format", "Plain text")
    app.choose("Types to mask", "Person")
    app.sees("Nobody has reviewed 1 sentence")
    app.open("export", project)
    expect(app.page.get_by_role("button", name="Download Plain")).to_have_count(0)
    app.page.get_by_text("I will check the copy").click()
    with app.page.expect_download() as arriving:
        app.click("Download Plain text")
    assert "Then [PERSON 1] left." in arriving.value.path().read_text()
    entity_types.update(project, replace(entity_types.all_types(project)[0], name="Patient"))
    app.page.get_by_text("Number them").click()  # on the page that was open
    app.sees("Patient")
    app.settle()
    with app.page.expect_download() as arriving:
        app.click("Download Plain text")
    assert "Then [PATIENT] left." in arriving.value.path().read_text()
    add_types(project, "Town")
    app.open("export", project)
    app.choose("Types to mask", "Town")
    app.sees("Nobody has looked for Town in 1 confirmed sentence. Nobody has reviewed 1 sentence")
