import os
import re

import pytest
from hypothesis import settings

from spanseed.storage.project import Project
from spanseed.workflows import processes
from spanseed.workflows.live import LIVE_VARIABLE
from spanseed.workflows.projects.catalog import HOME_VARIABLE
from spanseed.workflows.projects.wikipedia import MIRROR_VARIABLE
from tests.helpers import SUPPORT
from tests.mediawiki import MediaWiki

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A test that wants live suggestions switches them on for its project, with the small encoder.
os.environ[LIVE_VARIABLE] = "off"


@pytest.fixture(scope="session")
def wiki_server():
    server = MediaWiki()
    yield server
    server.gate.set()
    server.shutdown()


@pytest.fixture
def wiki(wiki_server, monkeypatch):
    wiki_server.reset()
    monkeypatch.setenv(MIRROR_VARIABLE, wiki_server.url)
    return wiki_server


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "home" / "trial", "Trial")
    yield project
    processes.stop_worker(project)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """For tests in which no answer needs to be right."""
    from spanseed.benchmarks.random_encoder import save_untrained

    words = re.findall(r"\w+|\.", " ".join(SUPPORT))
    return save_untrained(tmp_path_factory.mktemp("encoder"), words, width=32, layers=2)
