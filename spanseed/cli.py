"""The `spanseed` command."""

import json
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click_default_group import DefaultGroup
from tqdm import tqdm

from spanseed import api
from spanseed.benchmarks import few_shot
from spanseed.engine import checkpoint, formats, methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.protocols import DEFAULT_ENCODER, DEFAULT_METHOD, DEVICES, AdaptOptions
from spanseed.progress_bars import progress_bars
from spanseed.version import VERSION

_Command = Callable[..., None]
_PATH = click.Path(path_type=Path)

_device = click.option("--device", type=click.Choice(DEVICES), default="auto", show_default=True)
_offsets = click.option(
    "--offsets", type=click.Choice(["codepoints", "utf16"]), help="What JSONL offsets count."
)


def _reading(command: _Command) -> _Command:
    for option in (
        click.option("--encoding", help="The file's encoding, if it is not recognised."),
        click.option("--lines", is_flag=True, help="Each line of a TXT file is a document."),
        click.option("--column", help="The CSV column or JSON key that holds the text."),
    ):
        command = option(command)
    return command


def _adapting(command: _Command) -> _Command:
    for option in (
        _device,
        click.option("--seed", type=int, default=0, show_default=True),
        click.option("--from", "start_from", type=_PATH, help="Start from this model's encoder."),
        click.option("--encoder", help=f"A name or a folder.  [default: {DEFAULT_ENCODER}]"),
        click.option("--method", type=click.Choice(methods.NAMES), default=DEFAULT_METHOD),
    ):
        command = option(command)
    return command


class _Commands(DefaultGroup):  # type: ignore[misc]
    """Turns a user's mistake into one line, and a warning too."""

    def invoke(self, ctx: click.Context) -> Any:
        os.environ.update(methods.ENVIRONMENT | os.environ)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"Warning: {message}")
            try:
                return super().invoke(ctx)
            except SpanseedError as error:
                raise click.ClickException(" ".join(str(error).splitlines())) from error
            except BrokenPipeError:
                raise
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{place}{error.strerror or error}") from error


main: click.Group = _Commands(
    "spanseed",
    help="Teach a model your own entity types from a few labelled sentences.",
    default="app",
    default_if_no_args=True,
)
click.version_option(VERSION)(main)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8501]")
@click.option("--home", type=_PATH, help="Where projects live.  [default: ~/spanseed-projects]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(port: int | None, home: Path | None, no_browser: bool) -> None:
    """Open the app. This is the default command."""
    from spanseed.ui.server import launch

    launch(port=port, home=home, open_browser=not no_browser)


@main.command()
@click.argument("support", type=_PATH)
@click.option("--out", required=True, type=_PATH, help="The model folder to write.")
@click.option("--types", type=_PATH, help='A JSON list of {"name", "description"}.')
@click.option("--unlabelled", type=_PATH, help="More text of the same kind. Labels are ignored.")
@_adapting
def adapt(support: Path, out: Path, **options: Any) -> None:
    """Adapt a model to the labelled sentences in SUPPORT."""
    checkpoint.check_writable(out)
    api.adapt(support, **options).save(out)
    _say(f"Adapted on the {methods.describe_device(options['device'])} and saved in {out}.")


@main.command()
@click.argument("model", type=_PATH)
@click.argument("source", metavar="INPUT", type=_PATH)
@click.option("--out", required=True, type=_PATH, help="A .conll or .jsonl file.")
@_device
@_reading
def tag(model: Path, source: Path, out: Path, device: str, **options: Any) -> None:
    """Find the entities in INPUT."""
    source.stat()  # these two fail at once, where loading the model takes seconds
    formats.writer_for(out)
    api.load(model, device=device).tag_file(source, out, **options)


@main.command()
@click.argument("gold", type=_PATH)
@click.argument("predicted", type=_PATH)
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
@click.argument("source", metavar="INPUT", type=_PATH)
@click.argument("out", metavar="OUTPUT", type=_PATH)
@_reading
@_offsets
def convert(source: Path, out: Path, **options: Any) -> None:
    """Rewrite INPUT as a .conll or .jsonl file."""
    api.convert(source, out, **options)


@main.command("import")
@click.argument("project", type=_PATH)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_PATH)
@click.option(
    "--labels",
    type=click.Choice(["complete", "partial", "ignore"]),
    default="complete",
    show_default=True,
    help="Whether the files mark every entity. Only complete labels are trained on.",
)
@click.option("--reserve", is_flag=True, help="Keep these sentences out of all training.")
@_reading
@_offsets
def import_files(project: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Add files to the folder PROJECT, which is made if absent."""
    added = api.import_files(project, files, **options)
    _say("Added documents: {documents}, sentences: {sentences}, labels: {labels}.".format(**added))


@main.command()
@click.argument("project", type=_PATH)
@click.argument("out", metavar="OUTPUT", type=_PATH)
@click.option("--predictions", is_flag=True, help="Include predictions that nobody has reviewed.")
def export(project: Path, out: Path, predictions: bool) -> None:
    """Write PROJECT's confirmed sentences to a .conll or .jsonl file."""
    written = api.export(project, out, predictions=predictions)
    summary = "Wrote confirmed sentences: {confirmed}, unreviewed: {unreviewed}, labels: {labels}."
    _say(summary.format(**written))


@main.group()
def bench() -> None:
    """Measure spanseed on public corpora."""


@bench.command("few-shot")
@click.argument("data", type=_PATH)
@click.argument("tasks", metavar="CORPUS/SUPPORT...", nargs=-1, required=True)
@click.option("--results", required=True, type=_PATH, help="A JSONL file to add to or resume.")
@click.option("--sets", default="1,2,3", show_default=True, help="The support sets' numbers.")
@click.option("--split", default="test-sample", show_default=True, help="The file to score on.")
@click.option("--no-unlabelled", is_flag=True, help="Do not read the corpus's pool.conll.")
@click.option("--swap-descriptions", is_flag=True, help="Give each type another's description.")
@_adapting
def bench_few_shot(
    data: Path,
    tasks: tuple[str, ...],
    results: Path,
    sets: str,
    split: str,
    no_unlabelled: bool,
    swap_descriptions: bool,
    **options: Any,
) -> None:
    """Adapt on each support set under DATA, and print the mean F1 of each task."""
    trials = [
        few_shot.Trial(
            corpus=task.rpartition("/")[0],
            support=task.rpartition("/")[2],
            number=click.INT(number),
            split=split,
            unlabelled=not no_unlabelled,
            swapped_descriptions=swap_descriptions,
            options=AdaptOptions(**options),
        )
        for task in tasks
        for number in sets.split(",")
    ]
    with progress_bars(show=sys.stderr.isatty()) as on_progress:
        for line in few_shot.summary(few_shot.run(data, trials, results, on_progress)):
            tqdm.write(line)


def _say(message: str) -> None:
    click.echo(message, err=True)
