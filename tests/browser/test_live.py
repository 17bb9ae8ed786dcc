from playwright.sync_api import expect

from spanseed.workflows import live
from tests.helpers import SUPPORT, add_file, add_types, eventually, go_live, jsonl, rows


def test_the_next_sentence_carries_what_was_just_labelled_and_this_one_stays(app, project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "She took zorbex. He got zorbex. We gave zorbex. They like zorbex.")
    go_live(project)
    app.open("label", project)
    app.choose("Order", "Document order")
    app.settle()
    expect(app.page.locator(".sentence")).to_have_text("She took zorbex.")
    app.word("zorbex").dblclick()
    with app.page.expect_response(
        lambda reply: reply.url.endswith("/cards") and '"score":0.' in reply.text(), timeout=180_000
    ):
        app.press("1")
    app.page.wait_for_event("response", lambda reply: reply.url.endswith("/news"))
    app.press("Enter")
    assert app.sentence() == "He got [zorbex|Drug?]."

    score = app.page.locator(".score").inner_text()
    app.saved()
    ((revision,),) = rows(project, "SELECT max(id) FROM revisions")
    eventually(lambda: live.keep_awake(project).revision == revision)
    ((newer,),) = rows(project, "SELECT score FROM current_suggestions WHERE sentence_id = 2")
    for _ in range(2):  # by the second time, the editor has acted on the first answer
        app.page.wait_for_event("response", lambda reply: reply.url.endswith("/news"))
    assert app.page.locator(".score").inner_text() == score != f"{int(100 * newer)}%"


def test_quality_invites_refuses_to_guess_and_leads_to_each_mistake(app, project):
    page = app.page
    add_file(project, "a.jsonl", jsonl(*SUPPORT * 2))
    add_file(project, "b.txt", "She took aspirin. " * 12)
    go_live(project)
    app.open("quality", project)
    app.click("Label check sentences")
    app.sees("Check sentence: no model suggests here")
    assert app.sentence() == "She took aspirin."
    app.press("Enter")
    app.saved()
    app.click("Back to Quality")
    app.sees("Too few to give a figure. You have 1 check sentence")

    odd = "She took [<b>x</b> **y**|Symptom] and [aspirin|Drug] ."
    add_file(
        project, "c.jsonl", jsonl(odd, *(f"Then {line}" for line in SUPPORT * 4)), reserved=True
    )
    app.open("quality", project)
    app.sees("How the live model learned", timeout=180_000)
    app.sees("The live model, tried on your 26 check sentences")
    app.sees("of those to be right")
    page.get_by_role("tab", name="Map").click()
    expect(page.get_by_role("tabpanel", name="Map").locator("svg, canvas").first).to_be_visible()
    page.get_by_role("tab", name="mistakes").click()
    expect(page.locator(".ss-place", has_text="<b>x</b> **y**")).to_be_visible()
    app.settle()
    page.get_by_role("button", name="Open").first.click()
    app.sees("Change the labels if they are wrong")
    app.sees("✓ Confirmed")
