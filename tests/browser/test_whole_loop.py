from playwright.sync_api import expect

from tests.helpers import SUPPORT, unmarked
from tests.mediawiki import DRUG

NEW = ["She took metformin and had dizziness.", "He was given heparin.", "She took codeine."]
REVIEWED = """\
She	O
took	O
metformin	B-Drug
and	O
had	O
dizziness	B-Symptom
.	O

He	O
was	O
given	O
heparin	B-Symptom
.	O

"""


def download(app):
    with app.page.expect_download() as arriving:
        app.click("Download CoNLL")
    assert arriving.value.suggested_filename == "safety-reports.conll"
    return arriving.value.path().read_text("utf-8")


def test_from_a_new_project_to_a_conll_file(app, wiki):
    page = app.page
    app.open()
    app.type_in("Project name", "Safety reports")
    app.click("Create project")

    app.type_in("Name", "Drug")
    expect(page.get_by_role("textbox", name="Description")).to_have_value(DRUG)
    app.click("Add type")
    app.sees("key 1 · 0 labels")
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_count(1)
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value("")
    app.type_in("Name", "Symptom")
    app.sees("Wikipedia has no page")
    app.type_in("Description", "A sign of illness.")
    app.click("Add type")
    app.sees("key 2 · 0 labels")
    app.click("Next: add your texts")

    texts = [unmarked(line)[0] for line in SUPPORT] + NEW
    table = "Case;Story\n" + "".join(f"{n};{text}\n" for n, text in enumerate(texts))
    upload = {"name": "cases.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.locator("input[type=file]").set_input_files([upload])
    app.sees("9 documents · 9 sentences. It begins")
    app.click("Add to project")
    app.sees("Added 9 sentences.")
    app.click("Next: label a few sentences")

    for line in SUPPORT:
        text, spans = unmarked(line)
        expect(page.locator(".sentence")).to_have_text(text)
        for span in spans:
            words = text[span.start : span.end].split()
            app.drag(app.word(words[0]), app.word(words[-1]))
            app.press({"Drug": "1", "Symptom": "2"}[span.label])
        assert app.sentence() == line
        app.press("Enter")
    app.sees("6 of 9 sentences confirmed")
    app.click("Next: adapt the model")

    app.sees("4 examples")
    page.get_by_text("Advanced", exact=True).click()
    app.choose("Language model", "MiniLM")
    app.choose("Device", "cpu")
    app.click("Adapt the model")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    app.sees("on the CPU", timeout=180_000)
    page.get_by_role("button", name="Next: review").click(timeout=180_000)

    expect(page.locator(".score")).to_have_count(2)
    assert app.sentence() == "She took [metformin|Drug?] and had [dizziness|Symptom?]."
    app.press("Enter")
    app.word("heparin").click()
    app.press("2", "Enter")
    app.saved()

    app.go("Adapt")
    app.sees("Since the last run: 2 sentences confirmed")
    app.go("Export")
    confirmed = download(app)
    assert confirmed.count("\n\n") == 8
    assert "folic\tB-Drug\nacid\tI-Drug\n" in confirmed
    assert confirmed.endswith(REVIEWED)
    page.get_by_text("Also suggestions").click()
    app.sees("Unreviewed sentences hold mistakes")
    app.settle()
    assert download(app) == confirmed + "She\tO\ntook\tO\ncodeine\tB-Drug\n.\tO\n\n"

    sent = {request.get("titles") or request["srsearch"] for request in wiki.requests}
    assert sent == {"Drug", "Symptom"}
