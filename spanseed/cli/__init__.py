"""The `spanseed` command."""

from spanseed.cli.commands import main

__all__ = ["main"]
