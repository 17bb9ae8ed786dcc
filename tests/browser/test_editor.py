import json

import pytest
from playwright.sync_api import expect

from spanseed.engine.records import Status
from tests.helpers import add_file, add_types, decide, exported, rows, stored

RIGHT, LEFT = "ArrowRight", "ArrowLeft"


@pytest.fixture(autouse=True)
def text(project):
    add_types(project, "Drug", "Symptom")
    add_file(project, "a.txt", "💊 Took folic acid for acute chest pain. Slept well. Felt fine.")


def test_with_the_mouse(app, project):
    page = app.page
    app.open("label", project)
    expect(page.locator(".after")).to_have_text("Slept well.")
    app.drag(app.word("acid"), app.word("folic"))
    app.click("Drug")
    app.word("chest").dblclick()
    app.click("Drug")
    app.click("Symptom")
    assert app.sentence() == "💊 Took [folic acid|Drug] for acute [chest|Symptom] pain."

    app.drag(page.locator(".handle.end").last, app.word("pain"))
    app.drag(page.locator(".handle.start").last, app.word("Took"))  # stops at the other label
    assert app.sentence() == "💊 Took [folic acid|Drug] [for acute chest pain|Symptom]."
    app.click("Undo")
    app.click("Remove this label")
    app.click("Accept")
    app.saved()
    assert exported(project) == ["💊 Took folic acid for acute [chest pain|Symptom]."]
    expect(page.locator(".count")).to_have_text(["0/5", "1/5"])


def test_without_the_mouse(app, project):
    app.open("label", project)
    app.press(RIGHT, RIGHT, RIGHT, f"Shift+{RIGHT}", "2", "1")
    app.press("Escape", LEFT, LEFT, LEFT, "2", f"Shift+{RIGHT}", f"Control+Shift+{LEFT}")
    both = "💊 Took [folic acid|Drug] for [acute chest pain|Symptom]."
    assert app.sentence() == both
    app.press("Delete")
    assert app.sentence() == "💊 Took [folic acid|Drug] for acute chest pain."
    app.press("Control+z", "Enter", "s", "Enter", "u")
    assert app.sentence() == "Felt fine."
    app.press("ArrowUp", "ArrowUp")
    assert app.sentence() == both
    app.press("s")  # passing over a confirmed sentence leaves it confirmed
    app.saved()
    statuses = [stored(project, number).status for number in (1, 2, 3)]
    assert statuses == [Status.CONFIRMED, Status.SKIPPED, Status.DRAFT]
    assert exported(project) == [both]


def test_a_held_key_decides_one_sentence(app, project):
    app.open("label", project)
    for _ in range(3):
        app.page.keyboard.down("Enter")
    assert app.sentence() == "Slept well."


def test_slips_are_caught(app, project):
    app.open("label", project)
    app.press("1")
    app.sees("Select some words first")
    app.word("pain").dblclick()
    app.press("Enter")
    app.sees("no type yet")
    app.press("2")
    app.page.get_by_role("button", name="Accept").dblclick()
    assert app.sentence() == "Slept well."


def test_a_late_type_leads_back_to_the_sentences_not_checked_for_it(app, project):
    decide(project, 1)
    decide(project, 2)
    add_types(project, "Dose")
    decide(project, 1)
    app.open("export", project)
    app.sees("You confirmed 1 sentence without looking for Dose")
    app.click("Check them")
    expect(app.page.locator(".sentence")).to_have_text("Slept well.")
    app.press("Enter")
    app.sees("No more sentences here")


def test_a_reload_resumes_with_unconfirmed_work_and_can_go_back(app, project):
    app.open("label", project)
    app.press("Enter", RIGHT, "1")
    app.open("label", project)
    assert app.sentence() == "[Slept|Drug] well."
    app.press("ArrowUp")
    app.sees("✓ Confirmed")


def test_review_tells_suggestions_from_labels_and_filters_them(app, project):
    guesses = [("zinc", "Drug", 0.93), ("ache", "Symptom", 0.4)]
    lines = (
        json.dumps(
            {
                "text": f"{word} today",
                "spans": [{"start": 0, "end": 4, "label": label, "score": score}],
            }
        )
        for word, label, score in guesses
    )
    add_file(project, "b.jsonl", "\n".join(lines))
    app.open("review", project)
    assert app.sentence() == "[zinc|Drug?] today"
    expect(app.page.locator(".score")).to_have_text("93%")
    expect(app.page.locator("mark")).to_have_css("border-style", "dashed")

    app.press(RIGHT, "Delete")
    app.open("review", project)
    assert app.sentence() == "zinc today"

    app.click("More")
    app.page.get_by_role("slider").last.press("PageDown")
    app.press("Escape")
    app.sees("Model is 40% sure")
    app.page.locator(".sheet").click(position={"x": 5, "y": 5})
    app.press("Enter")
    app.sees("No more sentences match")
    app.saved()
    assert rows(project, "SELECT sentence_id, origin FROM revisions") == [
        (4, "drawn"),
        (5, "accepted"),
    ]

    app.page.get_by_text("Confirmed", exact=True).click()
    app.sees("✓ Confirmed")
    assert app.sentence() == "[ache|Symptom] today"
    app.click("More")
    app.choose("With type", "Drug")
    app.sees("No more sentences match")
