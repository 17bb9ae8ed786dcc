"""Connections to a project's database."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar

# A large import is one transaction, and the other writers wait for it.
_PATIENCE_SECONDS = 600

_idle: ContextVar[dict[str, sqlite3.Connection]] = ContextVar("idle")  # by URI


@contextmanager
def reusing_connections() -> Iterator[None]:
    """Lets one request's transactions share a connection, as each new one parses the schema."""
    token = _idle.set({})
    try:
        yield
    finally:
        for connection in _idle.get().values():
            connection.close()
        _idle.reset(token)


@contextmanager
def to(uri: str) -> Iterator[sqlite3.Connection]:
    """After an error it is always closed, which rolls back."""
    idle = _idle.get(None)
    with ExitStack() as stack:
        if idle and uri in idle:
            connection = stack.enter_context(closing(idle.pop(uri)))
        else:
            connection = sqlite3.connect(uri, _PATIENCE_SECONDS, uri=True)
            _configure(stack.enter_context(closing(connection)))
        yield connection
        if idle is not None and uri not in idle:
            idle[uri] = connection
            stack.pop_all()


def _configure(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA cache_size = -20000")  # kB; it speeds large imports
    # Or each insert that has a trigger journals its pages to a temporary file.
    connection.execute("PRAGMA temp_store = MEMORY")
