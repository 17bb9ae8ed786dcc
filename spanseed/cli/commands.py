"""The everyday commands."""

import json
import os
import warnings
from pathlib import Path
from typing import Any

import click
from click_default_group import DefaultGroup

from spanseed import api
from spanseed.cli.options import (
    COUNT,
    PATH,
    adapting,
    device,
    file_format,
    full_precision,
    reading,
    reading_labels,
)
from spanseed.cli.options import model as model_options
from spanseed.cluster.tagging import tag_file
from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.writing import format_for
from spanseed.engine.models import checkpoint, hardware
from spanseed.engine.models.interfaces import DEFAULT_ENCODER
from spanseed.engine.start import PRETRAINING_STEPS
from spanseed.progress_bars import progress_bars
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
            warnings.showwarning = lambda message, *_, **__: _say(f"Warning: {message}")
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
def app(port: int | None, home: Path | None, no_browser: bool) -> None:
    """Open the app. This is the default command."""
    from spanseed.ui.server import launch

    launch(port=port, home=home, open_browser=not no_browser)


@main.command()
@click.argument("support", type=PATH, required=False)
@click.option("--out", required=True, type=PATH, help="The model folder to write.")
@click.option("--types", type=PATH, help='A JSON list of {"name", "description"}.')
@click.option("--unlabelled", type=PATH, help="More text of the same kind. Labels are ignored.")
@adapting
def adapt(support: Path | None, out: Path, **options: Any) -> None:
    """Adapt a model to the labelled sentences in SUPPORT, or to the --types alone."""
    checkpoint.check_writable(out)
    api.adapt(support, full_precision=True, **options).save(out)  # it tags nothing here
    _say(f"Adapted on the {hardware.describe_device(options['device'])} and saved in {out}.")


@main.command()
@click.argument("corpora", type=PATH)
@click.option("--out", required=True, type=PATH, help="The start to write, as NAME.safetensors.")
@click.option("--taxonomy", type=PATH, help="What the tags mean.  [default: the shipped start's]")
@click.option("--steps", type=COUNT, default=PRETRAINING_STEPS, show_default=True)
@model_options
def pretrain(corpora: Path, out: Path, taxonomy: Path | None, **options: Any) -> None:
    """Train a start on the CoNLL files in the folder CORPORA. Run it again to resume."""
    from spanseed.engine.pretraining import training  # it brings in torch

    options["encoder"] = options["encoder"] or DEFAULT_ENCODER
    with progress_bars() as on_progress:
        training.pretrain(corpora, taxonomy, out, training.PretrainOptions(**options), on_progress)
    _say(f"Wrote {out}. Use it with: spanseed adapt --set start={out}")


@main.command()
@click.argument("model", type=PATH)
@click.argument("source", metavar="INPUT", type=PATH)
@click.option("--out", required=True, type=PATH, help="The file to write.")
@file_format
@device
@full_precision
@click.option(
    "--ray",
    "address",
    metavar="[ADDRESS]",
    is_flag=False,
    flag_value="local",
    help="Tag on a Ray cluster, or with no address, on a local Ray.",
)
@click.option("--workers", type=COUNT, help="On Ray.  [default: one for each GPU, or else core]")
@reading
def tag(
    model: Path,
    source: Path,
    out: Path,
    format: str | None,
    address: str | None,
    workers: int | None,
    device: str,
    full_precision: bool,
    **options: Any,
) -> None:
    """Find the entities in INPUT."""
    source.stat()  # these two fail at once, where loading the model takes seconds
    format_for(out, format)
    if address is None:
        if workers:
            raise SpanseedError("--workers applies only with --ray.")
        loaded = api.load(model, device=device, full_precision=full_precision)
        loaded.tag_file(source, out, format=format, **options)
    else:
        with progress_bars() as on_progress:
            tag_file(
                model,
                source,
                out,
                address=address,
                workers=workers,
                device=device,
                full_precision=full_precision,
                format=format,
                options=ReadOptions(**options, labels=False),
                on_progress=on_progress,
            )
    _say(f"Wrote {out}.")


@main.command()
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with shares from 0 to 1.")
def evaluate(gold: Path, predicted: Path, as_json: bool) -> None:
    """Print strict precision, recall and F1 for each type."""
    report = api.evaluate(gold, predicted)
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    rows = [*report["types"].items(), ("overall", report)]
    width = max(len(name) for name, _ in rows)
    click.echo(f"{'':{width}}  precision     recall         F1    support")
    for name, row in rows:
        shares = "".join(f"{100 * row[key]:11.2f}" for key in ("precision", "recall", "f1"))
        click.echo(f"{name:{width}}{shares}{row['support']:11}")


@main.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.argument("out", metavar="OUTPUT", type=PATH)
@file_format
@reading
@reading_labels
def convert(source: Path, out: Path, **options: Any) -> None:
    """Rewrite INPUT, a file, folder or ZIP archive, in another format."""
    api.convert(source, out, **options)


@main.command("import")
@click.argument("project", type=PATH)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option(
    "--labels",
    type=click.Choice(["complete", "partial", "ignore"]),
    default="complete",
    show_default=True,
    help="Whether the files mark every entity. Only complete labels are trained on.",
)
@click.option("--reserve", is_flag=True, help="Keep these sentences out of all training.")
@click.option("--skip-duplicates", is_flag=True, help="Skip documents that another file has too.")
@reading
@reading_labels
def import_files(project: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Add files, folders or ZIP archives to the folder PROJECT, which is made if absent."""
    added = api.import_files(project, files, **options)
    summary = (
        "Added files: {files}, documents: {documents}, sentences: {sentences}, labels: {labels}."
    )
    _say(f"{summary} Duplicate files: {{duplicates}}.".format(**added))


@main.command()
@click.argument("project", type=PATH)
@click.argument("out", metavar="OUTPUT", type=PATH)
@file_format
@click.option("--predictions", is_flag=True, help="Include predictions that nobody has reviewed.")
@click.option("--all", "everything", is_flag=True, help="Include every sentence, as it stands.")
@click.option("--min-confidence", default=0.0, help="Leave out less sure predictions (0 to 1).")
@click.option("--split", metavar="80/10/10", help="Write train, dev and test files, by document.")
@click.option("--seed", default=0, show_default=True, help="Of the split.")
def export(project: Path, out: Path, **options: Any) -> None:
    """Write PROJECT's confirmed sentences to OUTPUT."""
    written = api.export(project, out, **options)
    summary = "Wrote confirmed sentences: {confirmed}, unreviewed: {unreviewed}, labels: {labels}."
    _say(summary.format(**written))


@main.command()
@click.argument("project", type=PATH)
@click.argument("out", metavar="ARCHIVE.zip", type=PATH)
def archive(project: Path, out: Path) -> None:
    """Write all of PROJECT, with its history and models, as one file."""
    api.archive(project, out)


@main.command()
@click.argument("source", metavar="ARCHIVE", type=PATH)
@click.argument("project", type=PATH)
def restore(source: Path, project: Path) -> None:
    """Make the new folder PROJECT from an archive or a backup."""
    api.restore(source, project)


def _say(message: str) -> None:
    click.echo(message, err=True)
