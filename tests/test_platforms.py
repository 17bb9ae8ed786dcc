"""What other systems would set off, set off on this one."""

import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.storage.project import Project, database_uri

ROOT = Path(__file__).parents[1]


def test_a_windows_network_path_names_no_host():
    path = PureWindowsPath(r"\\server\share\50% #1?\project.sqlite")
    uri = urlsplit(database_uri(path, "rw"))
    assert (uri.netloc, unquote(uri.path), uri.query) == ("", str(path), "mode=rw")


def test_an_old_sqlite_is_named(project, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(SpanseedError, match=r"needs 3\.35"):
        Project.open(project.folder)


def test_a_clone_whose_symbolic_links_became_files(tmp_path):
    for folder in ("spanseed", "engine", "storage", "ui"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True)
    for link in filter(Path.is_symlink, (tmp_path / "spanseed").iterdir()):
        target = link.readlink()
        link.unlink()
        link.write_text(str(target))
    shutil.copy(ROOT / "streamlit_app.py", tmp_path)
    script = "import streamlit_app; print(streamlit_app.SCRIPT)"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert Path(found).is_relative_to(tmp_path)


def test_the_python_api_switches_the_hubs_telemetry_off():
    script = (
        "import huggingface_hub.constants as hub, spanseed.engine.models.hub; "
        "print(hub.HF_HUB_DISABLE_TELEMETRY)"
    )
    environment = {"HF_HUB_DISABLE_TELEMETRY": "0", "HOME": str(Path.home())}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b"True"
    )
