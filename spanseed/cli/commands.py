"""The `spanseed` command itself, and opening the app."""

import os
import warnings
from pathlib import Path
from typing import Any

import click
from click_default_group import DefaultGroup

from spanseed.cli import files, models, projects
from spanseed.cli.options import (
    PATH,
    say,
)
from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.version import VERSION


class _Commands(DefaultGroup):  # type: ignore[misc]
    """Turns a user's mistake into one line, and a warning too."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, "bench"])

    def get_command(self, ctx: click.Context, name: str) -> Any:
        if name != "bench":
            if name not in self.commands and not name.startswith("-"):
                raise click.NoSuchCommand(name, possibilities=self.list_commands(ctx), ctx=ctx)
            return super().get_command(ctx, name)
        from spanseed.cli.bench import bench  # it would slow every other command's start

        return bench

    def invoke(self, ctx: click.Context) -> Any:
        os.environ.update(methods.ENVIRONMENT | os.environ)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            try:
                return super().invoke(ctx)
            except SpanseedError as error:
                message = " ".join(str(error).splitlines()) + self._detour(ctx, error)
                raise click.ClickException(message) from error
            except BrokenPipeError:
                raise
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{place}{error.strerror or error}") from error

    def _detour(self, ctx: click.Context, error: SpanseedError) -> str:
        """Where the message names an option that this command does not have."""
        command = self.commands.get(ctx.invoked_subcommand or "")
        own = [parameter.name for parameter in command.params] if command else []
        if error.question is None or error.question.option in own:
            return ""
        return ". That option is for `spanseed convert`; convert the file first."


main: click.Group = _Commands(
    "spanseed",
    help="Teach a model your own entity types from a few labelled sentences.",
    default="app",
    default_if_no_args=True,
)
click.version_option(VERSION)(main)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8501]")
@click.option("--home", type=PATH, help="Where projects live.  [default: ~/spanseed-projects]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--team", is_flag=True, help="Serve several people, who sign in with links.")
@click.option("--owner", metavar="NAME", help="At a team’s first start.  [default: your user name]")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--cert", type=PATH, help="A TLS certificate.")
@click.option("--key", type=PATH, help="Its private key.")
@click.option("--name", help="The server’s name on that certificate.  [default: --host]")
@click.option("--proxy", metavar="URL", help="The https address of a proxy in front of the server.")
def app(
    port: int | None, home: Path | None, no_browser: bool, owner: str | None, **options: Any
) -> None:
    """Open the app. This is the default command."""
    from spanseed.ui.listening import Listening
    from spanseed.ui.server import launch

    launch(
        port=port,
        home=home,
        open_browser=not no_browser,
        listening=Listening(**options),
        owner=owner,
    )


for command in [*models.COMMANDS, *files.COMMANDS, *projects.COMMANDS]:
    main.add_command(command)
