"""A client that talks to a real server as a browser does, so that benchmarks can time it."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from spanseed.engine.errors import SpanseedError
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.workflows.projects import catalog

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class AppClient:
    server: subprocess.Popen[bytes]
    pages: ClientConnection
    editor: httpx.Client
    address: dict[str, str]

    def open(self, page: str) -> None:
        """Returns once the server has drawn all of it."""
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = f"project={self.address['project']}"
        self.pages.send(request.SerializeToString())
        for data in iter(lambda: self.pages.recv(_PATIENCE_SECONDS, decode=False), None):
            answer = ForwardMsg.FromString(data)
            if crash := answer.delta.new_element.exception.message:
                raise SpanseedError(f"The page {page} failed: {crash}")
            if answer.HasField("script_finished"):
                return

    def ask(self, route: str, queue: Queue, **fields: Any) -> Any:
        body = self.address | {"queue": asdict(queue)} | fields
        return self.editor.post(f"/editor/{route}", json=body).raise_for_status().json()


@contextmanager
def running_app(project: Project) -> Iterator[AppClient]:
    """Start the app on a free port, for this client alone."""
    address = {"project": project.folder.name, "uid": catalog.uid_of(project)}
    with (
        serving(project.folder.parent, port := free_port()) as server,
        http_client(port) as editor,
        connect(f"ws://127.0.0.1:{port}/_stcore/stream", proxy=None, max_size=None) as pages,
    ):
        yield AppClient(server, pages, editor, address)


@contextmanager
def serving(home: Path, port: int, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    """The server answers once this is entered, and is killed when it is left."""
    arguments = ["--no-browser", "--port", str(port), "--home", str(home), *options]
    server = subprocess.Popen(
        [sys.executable, "-m", "spanseed", *arguments], stdout=subprocess.DEVNULL
    )
    try:
        with http_client(port) as client:
            while server.poll() is None and not _is_up(client):
                time.sleep(0.02)
        yield server
    finally:
        server.kill()
        server.wait()


def http_client(port: int) -> httpx.Client:
    return httpx.Client(
        base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=_PATIENCE_SECONDS
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def _is_up(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/_stcore/health").is_success
    return False
