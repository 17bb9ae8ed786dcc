"""The `spanseed bench` commands that measure speed, memory and robustness."""

from pathlib import Path
from typing import Any

import click

from spanseed.benchmarks import speed
from spanseed.cli.bench_live import print_lines
from spanseed.cli.options import COUNT, PATH, encoder, numbers
from spanseed.engine.models.interfaces import DEVICES
from spanseed.progress_bars import progress_bars


@click.command("speed")
@click.argument("data", type=PATH)
@click.argument("tasks", metavar="CORPUS/SUPPORT...", nargs=-1, required=True)
@encoder
@click.option(
    "--peer", "baseline", default=speed.BASELINE, show_default=True, help="The pipeline's model."
)
def time_tagging(data: Path, tasks: tuple[str, ...], encoder: str | None, baseline: str) -> None:
    """Time adapting, distilling and tagging, beside the transformers pipeline, on the CPU."""
    with progress_bars() as on_progress:
        for corpus, _, support in (task.partition("/") for task in tasks):
            print_lines(speed.measure(data / corpus, support, encoder, baseline, on_progress))


@click.command("scale")
@click.argument("data", type=PATH)
@click.argument("corpus")
@numbers("--sizes", "20000,200000", "Sentences in each project.")
@encoder
def time_large_projects(data: Path, corpus: str, sizes: list[int], encoder: str | None) -> None:
    """Time import, export, tagging, pages and queues in large projects."""
    from spanseed.benchmarks import scale  # it brings in torch and Streamlit

    print_lines(scale.measure(data / corpus, sizes, encoder))


@click.command("gpu")
@click.option("--device", type=click.Choice(DEVICES[1:]), default="cuda", show_default=True)
@click.option("--encoder", help="A name or a folder.  [default: BERT-base with random weights]")
@click.option("--sentences", type=COUNT, default=20_000, show_default=True, help="To tag.")
def time_gpu(device: str, encoder: str | None, sentences: int) -> None:
    """Check that a GPU agrees with the CPU, and time it beside the transformers pipeline."""
    from spanseed.benchmarks import gpu  # it brings in torch

    print_lines(gpu.measure(device, encoder, sentences))


@click.command("kills")
@click.option("--count", type=COUNT, default=200, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def kill_server(count: int, seed: int) -> None:
    """Kill the server at random while a client labels, and check that no decision is lost."""
    from spanseed.benchmarks import kills  # it brings in Streamlit

    with progress_bars() as on_progress:
        print_lines([kills.measure(count, seed, on_progress)])


@click.command("team")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option("--people", "count", type=COUNT, default=10, show_default=True)
@click.option("--seconds", default=120.0, show_default=True, help="Of labelling.")
@click.option("--kills", type=click.IntRange(min=0), default=3, show_default=True)
@click.option("--pace", default=2.0, show_default=True, help="Seconds for each sentence.")
@encoder
def time_team(data: Path, corpus: str, **options: Any) -> None:
    """Time saving while people label at once on a team server, and kill it now and then."""
    from spanseed.benchmarks import team  # it brings in Streamlit

    print_lines(team.measure(data / corpus, **options))


@click.command("concepts")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option("--size", type=COUNT, default=500_000, show_default=True, help="Terms, for timing.")
def time_linking(data: Path, corpus: str, size: int) -> None:
    """Score the linking of mentions to concepts, and time it with a large vocabulary."""
    from spanseed.benchmarks import concepts  # it brings in pandas

    print_lines(concepts.measure(data / corpus, size))


COMMANDS = [time_tagging, time_large_projects, time_gpu, kill_server, time_team, time_linking]
