"""A client that talks to a real server as a browser does, so that benchmarks can time it."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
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
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = {"project": project.folder.name, "uid": catalog.uid_of(project)}
    options = ["--no-browser", "--port", str(port), "--home", str(project.folder.parent)]
    server = subprocess.Popen(
        [sys.executable, "-m", "spanseed", *options], stdout=subprocess.DEVNULL
    )
    try:
        url = f"http://127.0.0.1:{port}"
        with httpx.Client(base_url=url, trust_env=False, timeout=_PATIENCE_SECONDS) as editor:
            while server.poll() is None and not _is_up(editor):
                time.sleep(0.02)
            stream = f"ws://127.0.0.1:{port}/_stcore/stream"
            with connect(stream, proxy=None, max_size=None) as pages:
                yield AppClient(server, pages, editor, address)
    finally:
        server.kill()
        server.wait()


def _is_up(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/_stcore/health").is_success
    return False
