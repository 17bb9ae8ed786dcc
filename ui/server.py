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
from starlette.middleware import Middleware

from spanseed.engine.errors import SpanseedError
from spanseed.ui.editor.routes import ROUTES
from spanseed.ui.gate import Gate
from spanseed.ui.listening import LOOPBACK, Listening
from spanseed.workflows.projects.catalog import HOME_VARIABLE, home_folder
from spanseed.workflows.team import members

__all__ = ["ROUTES", "SCRIPT", "launch"]

SCRIPT = Path(__file__).parent / "entry" / "spanseed_script.py"
_PORTS = range(8501, 8601)


def launch(
    *,
    port: int | None,
    home: Path | None,
    open_browser: bool,
    listening: Listening,
    owner: str | None,
) -> None:
    if owner and not listening.team:
        raise SpanseedError("--owner applies only with --team.")
    if home:
        os.environ[HOME_VARIABLE] = str(home)
    home_folder().mkdir(parents=True, exist_ok=True)
    free = next((p for p in ([port] if port else _PORTS) if not _answers(p)), None)
    if free is None:
        raise SpanseedError(f"Port {port or _PORTS[0]} is in use; choose another with --port.")
    url = listening.url(free)
    if listening.team:
        os.environ[members.URL_VARIABLE] = url
        url = members.link_of(member := members.set_up(owner))
        print(
            f"The sign-in link of the owner, {member.name}. Keep it to yourself:\n{url}", flush=True
        )
    if open_browser:
        threading.Thread(target=_open_when_ready, args=[free, url], daemon=True).start()
    config = tomllib.loads(Path(__file__).with_name("config.toml").read_text("utf-8"))
    app = st.App(SCRIPT, routes=ROUTES, middleware=[Middleware(Gate)] if listening.team else [])
    app.run(config=dict(_flattened(config)) | listening.config(free))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _open_when_ready(port: int, url: str) -> None:
    while not _answers(port):
        time.sleep(0.1)
    webbrowser.open(url)
