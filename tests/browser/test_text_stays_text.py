import json
import re

import pytest
from playwright.sync_api import expect

from spanseed.storage import runs, types
from spanseed.workflows.projects import catalog
from tests.helpers import add_file, exported, predict

ODD = """![x](/a.png) <img src=x> *a* :smile: -> $b$ "c" 'd' &amp; `e`"""
FILE_NAME = "<b>*a* &amp; [x](y).jsonl"


def as_typed(place, text=ODD):
    expect(place).to_contain_text(re.compile("\u2060?".join(map(re.escape, text))))
    expect(place.locator("img, em, b, .katex")).to_have_count(0)


def line(end, text=ODD):
    return json.dumps({"text": text, "spans": [{"start": 0, "end": end, "label": ODD}]})


def test_on_every_page(app):
    project = catalog.create_project(ODD)
    with project.writing() as db:
        types.add(db, ODD, ODD)
    add_file(project, FILE_NAME, "\n".join([line(len(ODD)), *[json.dumps({"text": ODD})] * 2]))
    add_file(project, "check.jsonl", line(1, f"{ODD} too"), reserved=True)
    for sentence_id in (2, 4):
        predict(project, runs.LIVE, sentence_id, (0, len(ODD), 1, 0.9))
    main = app.page.get_by_test_id("stMain")
    app.open("", project)
    as_typed(main.locator(".ss-name"))
    for step in ("label", "review"):
        app.open(step, project)
        as_typed(main.locator(".types"))
        assert ODD in app.sentence()
    for step, part in [
        ("Types", ".ss-chip"),
        ("Adapt", ".ss-chip"),
    ]:
        app.go(step)
        as_typed(main.locator(part))
        as_typed(main)
    app.go("Terms")
    app.page.get_by_text("Suggested terms").click()
    as_typed(main.locator("button[kind=primary]"))
    app.go("Quality")
    app.page.get_by_role("tab", name="mistakes").click()
    as_typed(main.locator(".ss-line").first)
    app.go("Export")
    as_typed(main.locator(".ss-chip"))

    app.go("Texts")
    as_typed(main, FILE_NAME)
    app.upload({"*a* <i>.jsonl": line(999).encode(), "b.jsonl": line(4).encode()})
    as_typed(main.get_by_role("alert").last, "*a* <i>.jsonl, line 1")
    as_typed(main.locator("mark small"))
    app.go("Types")
    app.click("Delete")
    as_typed(app.dialog)


@pytest.mark.parametrize(
    ("text", "word", "direction"),
    [
        ("👩🏽\u200d⚕️ 💊 gave cafe\u0301ine", "cafe\u0301ine", "ltr"),
        ("患者服用锌后好转", "锌", "ltr"),
        ("تناول المريض الزنك أمس", "الزنك", "rtl"),
        ("She took a good deal of it in the morning and then more\r\nzinc later", "zinc", "ltr"),
    ],
)
def test_the_editor_shows_and_labels_any_script(app, project, text, word, direction):
    with project.writing() as db:
        types.add(db, "Drug")
    add_file(project, "a.txt", text)
    app.open("label", project)
    sentence = app.page.locator(".sentence")
    expect(sentence).to_have_text(text)
    expect(sentence).to_have_css("direction", direction)
    app.word(word).dblclick()
    app.press("1", "Enter")
    app.saved()
    assert exported(project) == [text.replace(word, f"[{word}|Drug]")]
