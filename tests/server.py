"""The app as a real process."""

import os
import socket
import subprocess
import sys

import httpx

from tests.helpers import eventually


class Server:
    def __init__(self, home, command=None, *, cwd=None, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.home, self.url = home, f"http://127.0.0.1:{self.port}"
        command = command or [sys.executable, "-m", "spanseed", "--no-browser", "--port"]
        self._options = {
            "args": [*command, str(self.port)],
            "cwd": cwd or home.parent,
            "env": os.environ | {"SPANSEED_HOME": str(home)} | environment,
        }

    def __enter__(self):
        self.process = subprocess.Popen(**self._options)
        eventually(self._is_up)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _is_up(self):
        assert self.process.poll() is None, "the server stopped"
        try:
            return httpx.get(f"{self.url}/_stcore/health", trust_env=False).is_success
        except httpx.TransportError:
            return False
