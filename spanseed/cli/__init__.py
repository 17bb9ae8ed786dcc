"""The `spanseed` command."""

from spanseed.cli.bench import bench
from spanseed.cli.commands import main

main.add_command(bench)

__all__ = ["main"]
