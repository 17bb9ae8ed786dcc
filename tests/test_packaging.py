import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import psutil
import pytest

from tests.server import Server

ROOT = Path(__file__).parents[1]
FOLDERS = ["spanseed", "engine", "storage", "ui"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True
    )
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_source_file_under_one_name(wheel):
    expected = {
        str(Path("" if folder == "spanseed" else "spanseed", path.relative_to(ROOT)))
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info" not in name} == expected


def check_safe_and_serving(server):
    listening = psutil.Process(server.process.pid).net_connections()
    assert {c.laddr.ip for c in listening if c.status == "LISTEN"} == {"127.0.0.1"}
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.post("/editor/cards", headers={"Host": "rebound.example"}).status_code == 403
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
        for host, status in (("localhost", 101), ("rebound.example", 403)):
            with client.stream("GET", "/_stcore/stream", headers=upgrade | {"Host": host}) as reply:
                assert reply.status_code == status


def test_the_installed_command_works_beside_a_users_own_storage_py(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target"]
    subprocess.run([*install, site, wheel], check=True)
    (tmp_path / "storage.py").write_text("raise SystemExit('the wrong module')")
    command = [site / "bin" / "spanseed", "--no-browser", "--port"]
    with Server(tmp_path / "home", command, PYTHONPATH=f"{site}:{tmp_path}") as server:
        check_safe_and_serving(server)


def test_streamlit_run_in_a_clone_is_as_safe(tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.port"]
    with Server(tmp_path / "home", command, cwd=ROOT) as server:
        check_safe_and_serving(server)
