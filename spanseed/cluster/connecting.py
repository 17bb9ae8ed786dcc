"""Joining a Ray cluster, or starting a local Ray that talks to nobody."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from spanseed.engine.errors import SpanseedError

LOCAL = "local"

_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_DISABLE_PROGRESS_BARS": "1"}
# Despite its name this holds on Linux too. Without it, Ray listens on the machine's network
# address, which it finds by way of a public name server.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Ray reads its settings as it is imported, so nothing may import it before this."""
    if not find_spec("ray"):
        raise SpanseedError("This needs Ray. Install spanseed with its extra: spanseed[ray].")
    if "://" in address:
        raise SpanseedError("Run this on a node of the cluster, with --ray auto or HOST:PORT.")
    os.environ.update(_QUIET | (_LOOPBACK_ONLY if address == LOCAL else {}))
    import ray

    try:
        _start() if address == LOCAL else _join(address)
        yield
    finally:
        ray.shutdown()


def _start() -> None:
    import ray
    from ray._private.node import Node

    # Even with the dashboard and usage reports off, Ray starts a server for them that asks the
    # clouds' metadata addresses where it runs. No setting stops that. TPUs lead there too.
    start_server, Node.start_api_server = Node.start_api_server, lambda *_, **__: None
    try:
        ray.init(
            LOCAL,
            include_dashboard=False,
            resources={"TPU": 0},
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
    finally:
        Node.start_api_server = start_server


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise SpanseedError(f"Cannot join Ray at {address}: {error}") from error
