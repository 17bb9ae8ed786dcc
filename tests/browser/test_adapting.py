from playwright.sync_api import expect

from spanseed.engine.models.checkpoint import read_manifest
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.workflows.projects import catalog
from spanseed.workflows.training import adapting
from tests.helpers import SUPPORT, add_file, eventually, jsonl


def test_demonstrations_from_an_earlier_projects_model(app, project, tiny_encoder):
    earlier = catalog.create_project("Diaries")
    add_file(earlier, "a.jsonl", jsonl("See you on [Monday|Day] then"))
    adapting.start(earlier, AdaptOptions(encoder=str(tiny_encoder)))
    add_file(project, "a.jsonl", jsonl(*SUPPORT[:2], "Not <b>[zinc|Drug]</b> or [zinc|Drug]"))
    eventually(lambda: not adapting.latest_job(earlier).active)

    app.open("adapt", project)
    app.page.get_by_text("Advanced", exact=True).click()
    app.choose("Method", "Demonstrations")
    app.choose("Start from an earlier model", "A model folder")
    app.type_in("Model folder", "~nobody-at-all/model")
    expect(app.page.get_by_role("combobox", name="Language model")).to_have_count(0)
    app.click("Adapt the model")
    app.sees("is not a spanseed model")
    app.choose("Start from an earlier model", "Diaries, run 1 (1 sentence)")
    expect(app.page.get_by_role("textbox", name="Model folder")).to_have_count(0)
    app.settle()

    app.open("adapt", project)  # the choices outlast the page
    app.sees("The next run starts from Diaries, run 1")
    app.click("Adapt the model")
    app.sees("The demonstration in use", timeout=180_000)
    expect(app.page.locator(".ss-line")).to_have_text(
        [
            "Not < b > zinc < / b > or zinc zinc is Drug .",
            "She took aspirin and had a headache . headache is Symptom .",
        ]
    )
    assert read_manifest(project.model_folder(1)).encoder.name == str(tiny_encoder)
