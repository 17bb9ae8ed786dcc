from playwright.sync_api import expect

from spanseed.workflows.projects import entity_types
from spanseed.workflows.transfer import importing
from tests.helpers import add_file, exported, jsonl, rows


def test_texts_are_previewed_before_anything_is_stored(app, project):
    app.open("texts", project)
    files = {"good.conll": b"zinc\tB-Drug\nhelps\tO\n", "bad.jsonl": b'{"text": "a"}\n{'}
    app.upload(files)
    app.sees("bad.jsonl, line 2: not valid JSON")
    app.sees("New types will be added: Drug")
    app.sees("problem below for: bad.jsonl")
    expect(app.page.get_by_role("button", name="Add to project")).to_be_disabled()
    app.click("Remove bad.jsonl")
    app.page.get_by_role("tab", name="Paste text").click()
    app.type_in("Your text", "One here. Another there.")
    app.sees("1 document · 2 sentences")
    assert rows(project, "SELECT * FROM sentences") == []
    app.click("Add to project")
    app.sees("Added 3 sentences with 1 label.")
    assert exported(project) == ["[zinc|Drug] helps"]


def test_what_a_file_leaves_open_is_asked(app, project):
    app.open("texts", project)
    app.upload({"tags.jsonl": b'{"tokens": ["zinc", "helps"], "ner_tags": [1, 0]}'})
    app.page.get_by_role("textbox", name="What do 0, 1, 2").fill("O, B-Drug")
    app.press("Enter")
    app.sees("New types will be added: Drug")
    app.click("Add to project")
    app.sees("Added 1 sentence with 1 label.")
    assert exported(project) == ["[zinc|Drug] helps"]


def test_faulty_labels_can_be_left_out_or_mended(app, project, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"text": "zinc", "spans": [[0, 9, "Drug"]]}')
    app.open("texts", project)
    app.page.get_by_role("tab", name="From a folder").click()
    app.page.get_by_role("textbox", name="The path of a folder").fill(str(path))
    app.press("Enter")
    app.sees("does not fit")
    app.page.get_by_text("Leave the labels out").click()
    expect(app.page.get_by_role("button", name="Add to project")).to_be_enabled()
    path.write_text(jsonl("[zinc|Drug]"))
    app.click("Read it again")
    app.sees("New types will be added: Drug")


def test_a_folder_is_added_with_a_report(app, project, tmp_path):
    for name in ("a.txt", "b.md", "c.jpg"):
        (tmp_path / name).write_text(f"From {name}")
    app.open("texts", project)
    app.page.get_by_role("tab", name="From a folder").click()
    app.page.get_by_role("textbox", name="The path of a folder").fill(str(tmp_path))
    app.press("Enter")
    app.click("Add to project")
    app.sees("They came from 2 documents in 2 files.")
    app.sees("Files of other kinds, skipped: 1")


def test_a_paste_keeps_its_options_while_it_grows_and_gets_a_name_of_its_own(app, project):
    for _ in range(2):
        app.open("texts", project)
        app.page.get_by_role("tab", name="Paste text").click()
        app.type_in("Your text", "One\nTwo\nThree")
        app.page.get_by_text("Each line is a separate text").click()
        app.sees("3 documents")
        extra = len(importing.all_sources(project))
        app.page.get_by_role("textbox", name="Your text").fill(f"One\nTwo\nThree\n-\n{extra}")
        app.click("Add to project")
        app.sees("Added")
    first, second = importing.all_sources(project)
    assert first.documents == 5
    assert first.name != second.name


def test_the_preview_tells_of_repeats_and_of_a_merged_type(app, project):
    add_file(project, "a.jsonl", jsonl("[zinc|Pill] and [iron|Drug]", "The same report."))
    entity_types.merge(project, 1, into=2)
    app.open("texts", project)
    app.upload({"b.jsonl": jsonl("[tin|Pill]", "The same report.").encode()})
    app.sees("Labels of Pill will be filed under Drug.")
    app.sees("Documents that another file has too: 1")
    app.click("Add to project")
    app.sees("Added 1 sentence with 1 label.")
    app.click("Remove")
    app.sees("So will the 2 labels that came with it.")


def test_a_language_is_kept_when_the_page_changes_at_once(app, project):
    app.open("texts", project)
    app.choose("Language of the texts", "German")
    app.go("Types")
    app.go("Texts")
    app.sees("A multilingual one")
    app.choose("Language of the texts", "English")
    expect(app.page.get_by_text("A multilingual one")).to_have_count(0)
