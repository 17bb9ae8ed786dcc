import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from spanseed.storage.project import Project
from spanseed.workflows import processes
from spanseed.workflows.projects import catalog
from spanseed.workflows.projects.wikipedia import MIRROR_VARIABLE
from tests.browser.driving import App
from tests.server import Server

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = [os.environ.get("SPANSEED_BROWSER"), *map(shutil.which, _BROWSERS)]
        found.append(playwright.chromium.executable_path)
        path = next((path for path in found if path and Path(path).exists()), None)
        if path is None:
            stop = pytest.fail if os.environ.get("SPANSEED_REQUIRE_BROWSER") else pytest.skip
            stop("No Chromium found: install it, or set SPANSEED_BROWSER, to run the browser tests")
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture(scope="session")
def server(browser, wiki_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("app") / "home"
    with Server(folder, **{MIRROR_VARIABLE: wiki_server.url}) as server:
        yield server


@pytest.fixture(autouse=True)
def private_home(server, monkeypatch):
    monkeypatch.setenv(catalog.HOME_VARIABLE, str(server.home))
    yield
    for key in catalog.project_keys():
        processes.stop_worker(Project(server.home / key))
    shutil.rmtree(server.home, ignore_errors=True)


@pytest.fixture
def project(private_home):
    return catalog.create_project("Trial")


@pytest.fixture
def app(browser, server, wiki):
    """Every test also checks that nothing crashed and that no other origin was asked."""
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request",
        lambda request: (
            request.url.startswith(("http://127.0.0.1:", "blob:", "data:"))
            or faults.append(request.url)
        ),
    )
    app = App(context.new_page(), server.url)
    yield app
    crashes = app.page.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert faults + crashes == []
