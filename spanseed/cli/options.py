"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path

import click

from spanseed.engine import methods
from spanseed.engine.formats.options import OFFSET_UNITS
from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.models.interfaces import DEFAULT_METHOD, DEVICES

Command = Callable[..., None]
Option = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)


def say(message: str) -> None:
    click.echo(message, err=True)


def together(*options: Option) -> Option:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def named_values(flag: str, name: str, help_text: str) -> Option:
    def parse(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
        parts = [pair.partition("=") for pair in pairs]
        if lone := [key for key, sign, _ in parts if not sign]:
            raise click.ClickException(f"{flag} needs NAME=VALUE, not “{lone[0]}”.")
        return {key.strip().replace("-", "_"): value.strip() for key, _, value in parts}

    return click.option(
        flag, name, multiple=True, metavar="NAME=VALUE", callback=parse, help=help_text
    )


def numbers(flag: str, default: str, help_text: str) -> Option:
    def parse(_: click.Context, __: click.Parameter, typed: str) -> list[int]:
        return [click.IntRange(min=0)(number) for number in typed.split(",")]

    return click.option(flag, default=default, show_default=True, callback=parse, help=help_text)


encoder = click.option("--encoder", help="A name or a folder.  [default: the method's own]")
device = click.option("--device", type=click.Choice(DEVICES), default="auto", show_default=True)
full_precision = click.option(
    "--full-precision", is_flag=True, help="On a CPU, do not tag in 8 bits. Several times slower."
)
min_confidence = click.option(
    "--min-confidence", default=0.0, help="Leave out less sure predictions (0 to 1)."
)
reading_labels = together(
    click.option("--offsets", type=click.Choice(OFFSET_UNITS), help="What a file's offsets count."),
    click.option("--tags", metavar="NAME", help="The key or column with the labels, or none."),
    click.option("--tag-names", help="For tags that are numbers, from 0: O,B-Drug,I-Drug."),
)
file_format = click.option(
    "--format", type=click.Choice(list(FORMATS)), help="[default: by the output's ending]"
)
nested = click.option(
    "--nested", is_flag=True, help="Keep labels that lie inside or across others."
)
reading = together(
    click.option(
        "--column", multiple=True, help="The column or JSON key with the text. May be repeated."
    ),
    click.option(
        "--header",
        type=click.IntRange(min=0),
        metavar="LINE",
        help="Where a table’s column names are; 0 for none.",
    ),
    click.option("--language", metavar="CODE", help="For cutting sentences.  [default: en]"),
    click.option("--lines", is_flag=True, help="Each line of a TXT file is a document."),
    click.option("--encoding", help="The file's encoding, if it is not recognised."),
)
settings = named_values(
    "--set", "settings", "Change one of the method's settings. May be repeated."
)
model = together(
    encoder,
    click.option("--seed", type=int, default=0, show_default=True),
    device,
)
adapting = together(
    click.option(
        "--method", type=click.Choice(methods.NAMES), default=DEFAULT_METHOD, show_default=True
    ),
    settings,
    click.option("--from", "start_from", type=PATH, help="Start from this model's encoder."),
    model,
)
results = click.option(
    "--results", "rows", required=True, type=PATH, help="A JSONL file to add to."
)
support_sets = together(
    click.argument("tasks", metavar="CORPUS/SUPPORT...", nargs=-1, required=True),
    numbers("--sets", "1,2,3", "The support sets' numbers."),
    click.option("--split", default="test-sample", show_default=True, help="The file to score on."),
)
