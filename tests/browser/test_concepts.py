"""From a vocabulary and raw texts to the workbook; then next month's file by itself."""

import openpyxl
from playwright.sync_api import expect

from tests.helpers import add_file, add_types, exported, jsonl

TERMS = b"term,type,id\naspirin,Drug,D1\nASA,Drug,D1\nheparin,Drug,D2\nrash,Event,E1\n"
MARCH = b"case,text\nM-1,Aspirin gave a rash.\nM-2,ASA gave a rash.\n"
APRIL = b"case,text\nA-1,Zorbex gave a rash.\n"


def add_texts(app, name, content):
    app.go("Texts")
    app.upload({name: content})
    app.sees("It begins")
    app.settle()
    app.click("Add to project")
    app.sees("Added ")


def label(app, drug):
    app.word(drug).dblclick()
    app.press("1")
    app.word("rash").dblclick()
    app.press("2")


def workbook(app):
    app.go("Export")
    app.page.get_by_text("A spreadsheet").click()
    app.sees("Download Summary workbook")
    app.settle()
    with app.page.expect_download() as arriving:
        app.click("Download Summary workbook")
    with arriving.value.path().open("rb") as stream:
        return {sheet.title: list(sheet.values)[1:] for sheet in openpyxl.load_workbook(stream)}


def test_vocabulary_to_workbook_and_then_one_file_alone(app, project):
    add_types(project, "Drug")
    app.open("types", project)
    add_texts(app, "march.csv", MARCH)
    app.go("Terms")
    app.page.get_by_text("Vocabulary", exact=True).click()
    app.upload({"terms.csv": TERMS})
    app.sees("terms.csv")
    app.settle()
    app.click("Load the vocabulary")
    app.sees("Added 4 terms")
    app.go("Label")
    for drug, title in (("Aspirin", "M-1"), ("ASA", "M-2")):
        expect(app.page.locator(".title")).to_have_text(title)
        label(app, drug)
        app.press("Enter")
    app.saved()
    app.go("Terms")
    expect(app.page.locator("[role=gridcell]", has_text="Aspirin; ASA")).to_be_attached()
    sheets = workbook(app)
    first = ("aspirin", "Drug", "D1", "Aspirin; ASA", 2, 2, 2, "M-1; M-2", "suggested")
    assert sheets["Entities"][0] == first
    assert sheets["Pairs"] == [("aspirin", "Drug", "D1", "rash", "Event", "E1", 2)]

    add_file(project, "unread.txt", "Nobody looks at this.")
    add_texts(app, "april.csv", APRIL)
    app.go("Label")
    app.click("All documents")
    app.choose("From the files", "april.csv")
    app.sees("Some documents")
    app.page.get_by_role("heading", level=1).click()
    expect(app.page.locator(".title")).to_have_text("A-1")
    label(app, "Zorbex")
    app.word("Zorbex").click()
    app.press("=")
    app.page.keyboard.type("hepar", delay=100)  # the filter's closing must not take the focus
    app.press("Enter")
    app.sees("“Zorbex” is D2 · heparin")
    app.press("Enter")
    app.sees("No more sentences here")
    app.saved()
    sheets = workbook(app)
    assert [row[:4] for row in sheets["Entities"]] == [
        ("heparin", "Drug", "D2", "Zorbex"),
        ("rash", "Event", "E1", "rash"),
    ]
    assert [row[2] for row in sheets["Documents"]] == ["A-1"]
    assert len(exported(project)) == 3

    app.go("Terms")
    app.click("Some documents")
    app.click("Clear the filter")
    expect(app.page.locator("[role=gridcell]", has_text="Aspirin; ASA")).to_be_attached()
    app.tick_first_row()
    app.page.get_by_label("Id, or a term to look up").fill("ras")
    app.click("Set the id")
    app.sees("A new id, “ras”")


def test_a_tick_and_a_typed_id_outlast_a_change_to_other_rows(app, project):
    add_file(project, "a.jsonl", jsonl("Took [zinc|Drug]."))
    app.open("terms", project)
    expect(app.page.locator("[role=gridcell]", has_text="zinc").first).to_be_attached()
    app.tick_first_row()
    app.page.get_by_label("Id, or a term to look up").fill("X9")
    add_file(project, "b.jsonl", jsonl("Took [tin|Drug] and [tin|Drug]."))
    app.press("Tab")
    expect(app.page.locator("[role=gridcell]", has_text="tin").first).to_be_attached()
    app.settle()
    app.click("Set the id")
    app.sees("Set the id of “zinc” to X9.")
    app.tick_first_row()
    app.sees("Merge these 2")
    app.settle()
    app.click("Merge these 2")
    app.sees("Distinct entities: 1,")
    app.settle()
    expect(app.page.get_by_label("Id, or a term to look up")).to_have_count(0)


def test_the_tables_toolbar_leaves_the_filter_clear(app, project):
    add_file(project, "a.jsonl", jsonl("Took [zinc|Drug]."))
    add_file(project, "b.jsonl", jsonl("Took [tin|Drug]."))
    app.open("terms", project)
    app.sees("Distinct entities: 2,")
    app.settle()
    app.page.locator(".dvn-scroller").hover()
    toolbar = app.page.get_by_test_id("stElementToolbar").first
    expect(toolbar).to_have_css("opacity", "1")
    button = app.page.get_by_role("button", name="All documents").bounding_box()
    assert toolbar.get_by_role("button").first.bounding_box()["y"] >= button["y"] + button["height"]
