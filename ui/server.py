"""Serving the app."""

import os
import socket
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.ui.editor.routes import ROUTES
from spanseed.workflows.projects.catalog import HOME_VARIABLE, home_folder

__all__ = ["ROUTES", "SCRIPT", "launch"]

SCRIPT = Path(__file__).parent / "entry" / "spanseed_script.py"
_LOOPBACK = "127.0.0.1"
_PORTS = range(8501, 8601)


def launch(*, port: int | None, home: Path | None, open_browser: bool) -> None:
    if home:
        os.environ[HOME_VARIABLE] = str(home)
    home_folder().mkdir(parents=True, exist_ok=True)
    free = next((p for p in ([port] if port else _PORTS) if not _answers(p)), None)
    if free is None:
        raise SpanseedError(f"Port {port or _PORTS[0]} is in use; choose another with --port.")
    if open_browser:
        threading.Thread(target=_open_when_ready, args=[free], daemon=True).start()
    config = tomllib.loads(Path(__file__).with_name("config.toml").read_text("utf-8"))
    st.App(SCRIPT, routes=ROUTES).run(config=dict(_flattened(config)) | {"server.port": free})


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_LOOPBACK, port)) == 0


def _open_when_ready(port: int) -> None:
    while not _answers(port):
        time.sleep(0.1)
    webbrowser.open(f"http://{_LOOPBACK}:{port}")
