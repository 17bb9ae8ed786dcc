"""The time and memory that a whole process takes."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods import ENVIRONMENT

_POLL_SECONDS = 0.02


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # resident, at the peak

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def python(*arguments: object) -> Cost:
    # Others' programs are timed as they come. Ours set these for themselves.
    environment = {name: value for name, value in os.environ.items() if name not in ENVIRONMENT}
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=log,
            env=environment,
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(_POLL_SECONDS)
        if process.returncode:
            log.seek(0)
            *_, cause = [
                "A timed command failed.",
                *log.read().decode(errors="replace").splitlines(),
            ]
            raise SpanseedError(cause.removeprefix("Error: "))
    return Cost(time.perf_counter() - started, peak / 10**6)


def spanseed(*arguments: object) -> Cost:
    return python("-m", "spanseed", *arguments)
