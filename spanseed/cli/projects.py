"""The commands that work on a project."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from spanseed import api
from spanseed.cli.options import (
    PATH,
    min_confidence,
    nested,
    reading,
    reading_labels,
    say,
)
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.writing import FORMATS


@click.command("import")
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
@click.option("--as", "person", metavar="NAME", help="File the labels as this colleague’s.")
@nested
@reading
@reading_labels
def import_files(project: Path, files: tuple[Path, ...], **options: Any) -> None:
    """Add files, folders or ZIP archives to the folder PROJECT, which is made if absent."""
    added = api.import_files(project, files, **options)
    summary = (
        "Added files: {files}, documents: {documents}, sentences: {sentences}, labels: {labels}."
    )
    say(f"{summary} Duplicate files: {{duplicates}}.".format(**added))


@click.command()
@click.argument("project", type=PATH)
@click.argument("out", metavar="OUTPUT", type=PATH)
@click.option(
    "--format", type=click.Choice([*FORMATS, "summary"]), help="[default: by the output's ending]"
)
@click.option("--predictions", is_flag=True, help="Include predictions that nobody has reviewed.")
@click.option("--all", "everything", is_flag=True, help="Include every sentence, as it stands.")
@min_confidence
@click.option("--split", metavar="80/10/10", help="Write train, dev and test files, by document.")
@click.option("--seed", default=0, show_default=True, help="Of the split.")
@click.option("--by", metavar="NAME", help="This person’s own labels, and not the settled ones.")
@click.option("--file", "files", multiple=True, metavar="NAME", help="Only this imported file.")
@click.option("--added-since", type=click.DateTime(["%Y-%m-%d"]), help="Only documents this new.")
@click.option("--where", metavar="COLUMN=VALUE", help="Only documents with this value.")
@click.option("--mask", multiple=True, metavar="TYPE", help="Hide this type. May be repeated.")
@click.option("--pseudonyms", is_flag=True, help="Number what is hidden, as [PERSON 1].")
@click.option("--card", type=PATH, help="Also write a dataset card to this file.")
def export(
    project: Path, out: Path, added_since: datetime | None, where: str | None, **options: Any
) -> None:
    """Write PROJECT's confirmed sentences to OUTPUT."""
    column, sign, value = (where or "").partition("=")
    if where and not sign:
        raise SpanseedError(f"--where needs COLUMN=VALUE, not “{where}”.")
    options |= {
        "added_since": added_since and added_since.date(),
        "where": where and {column.strip(): value},
    }
    written = api.export(project, out, **options)
    summary = "Wrote confirmed sentences: {confirmed}, unreviewed: {unreviewed}, labels: {labels}."
    say(summary.format(**written))


@click.command()
@click.argument("project", type=PATH)
@click.argument("out", metavar="ARCHIVE.zip", type=PATH)
def archive(project: Path, out: Path) -> None:
    """Write all of PROJECT, with its history and models, as one file."""
    api.archive(project, out)


@click.command()
@click.argument("source", metavar="ARCHIVE", type=PATH)
@click.argument("project", type=PATH)
def restore(source: Path, project: Path) -> None:
    """Make the new folder PROJECT from an archive or a backup."""
    api.restore(source, project)


COMMANDS = [import_files, export, archive, restore]
