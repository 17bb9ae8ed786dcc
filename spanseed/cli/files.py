"""The commands that work on files alone."""

import json
from pathlib import Path
from typing import Any

import click

from spanseed import api
from spanseed.cli.options import (
    PATH,
    file_format,
    nested,
    reading,
    reading_labels,
    say,
)


@click.command()
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with shares from 0 to 1.")
@reading
@reading_labels
def evaluate(gold: Path, predicted: Path, as_json: bool, **options: Any) -> None:
    """Print strict precision, recall and F1 for each type."""
    report = api.evaluate(gold, predicted, **options)
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    rows = [*report["types"].items(), ("overall", report)]
    width = max(len(name) for name, _ in rows)
    click.echo(f"{'':{width}}  precision     recall         F1    support")
    for name, row in rows:
        shares = "".join(f"{100 * row[key]:11.2f}" for key in ("precision", "recall", "f1"))
        click.echo(f"{name:{width}}{shares}{row['support']:11}")


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.argument("out", metavar="OUTPUT", type=PATH)
@file_format
@reading
@reading_labels
@nested
def convert(source: Path, out: Path, **options: Any) -> None:
    """Rewrite INPUT, a file, folder or ZIP archive, in another format."""
    api.convert(source, out, **options)


@click.command()
@click.argument("files", metavar="A B [C]...", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with shares from 0 to 1.")
@reading
@reading_labels
def agree(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Print how far people's files agree: mean pairwise entity F1, and kappa by word."""
    report = api.agree(*files, **options)
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    click.echo(_agreement(report))
    for name, own in report["types"].items():
        click.echo(f"  {name}: F1 {own['f1']:.3f}")
    for pair in report["pairs"] if len(files) > 2 else ():
        click.echo(f"{' and '.join(pair['files'])}: {_agreement(pair)}")


def _agreement(own: dict[str, Any]) -> str:
    if own["f1"] is None:
        return f"Nobody marked an entity in the {own['sentences']:,} shared sentences."
    kappa = "undefined" if own["kappa"] is None else f"{own['kappa']:.3f}"
    interval = "95% interval {:.3f} to {:.3f}".format(*own["interval"])
    return f"F1 {own['f1']:.3f} ({interval}), kappa {kappa}, on {own['sentences']:,} sentences"


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.option("--terms", required=True, type=PATH, help="A table of term, type and id, or OBO.")
@click.option("--out", required=True, type=PATH, help="The file to write.")
@file_format
@reading
@reading_labels
def link(source: Path, terms: Path, out: Path, **options: Any) -> None:
    """Give the spans in INPUT the ids of their concepts."""
    api.link(source, terms, out, **options)
    say(f"Wrote {out}.")


COMMANDS = [evaluate, convert, agree, link]
