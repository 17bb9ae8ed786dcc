"""The `spanseed bench` commands that measure live suggestions."""

import sys
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from spanseed.benchmarks import waiting
from spanseed.cli import options as shared
from spanseed.cli.options import COUNT, PATH
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.progress_bars import progress_bars
from spanseed.storage.queues import Order

_simulating = shared.together(
    click.option(
        "--order",
        "orders",
        type=click.Choice([order.value for order in Order]),
        multiple=True,
        default=[Order.USEFUL.value, Order.RANDOM.value],
        show_default=True,
        help="The queue's order. May be repeated.",
    ),
    shared.results,
    shared.settings,
    shared.model,
)


@click.command()
@click.argument("data", type=PATH)
@shared.support_sets
@click.option("--sentences", type=COUNT, default=100, show_default=True, help="To review.")
@_simulating
def reviewer(
    data: Path,
    tasks: tuple[str, ...],
    sets: list[int],
    split: str,
    sentences: int,
    orders: tuple[str, ...],
    rows: Path,
    **chosen: Any,
) -> None:
    """From each support set, simulate a person who corrects live suggestions on pool.conll."""
    from spanseed.benchmarks import reviewing  # it brings in torch

    with progress_bars() as on_progress:
        simulator = reviewing.Simulator(
            data, AdaptOptions(method="quick", **chosen), rows, on_progress
        )
        runs = (
            simulator.review(task, number, Order(order), sentences, split)
            for task, order, number in product(tasks, orders, sets)
        )
        print_lines(reviewing.review_summary(runs))


@click.command("cold-start")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option("--count", type=COUNT, default=5, show_default=True, help="Shuffles of the pool.")
@_simulating
def cold_start(
    data: Path, corpus: str, count: int, orders: tuple[str, ...], rows: Path, **chosen: Any
) -> None:
    """From no labels, count the sentences of pool.conll read until each type has an example."""
    from spanseed.benchmarks import reviewing  # it brings in torch

    with progress_bars() as on_progress:
        simulator = reviewing.Simulator(
            data, AdaptOptions(method="quick", **chosen), rows, on_progress
        )
        runs = (
            simulator.cold_start(corpus, number, Order(order))
            for order, number in product(orders, range(1, count + 1))
        )
        print_lines(reviewing.cold_start_summary(runs))


@click.command("waiting")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option(
    "--labelled", type=COUNT, default=500, show_default=True, help="For the later stages."
)
@click.option("--decisions", type=COUNT, default=20, show_default=True, help="Timed in each stage.")
@click.option("--pace", type=click.FloatRange(0, 600), default=2.0, show_default=True)
@shared.model
def time_waiting(
    data: Path, corpus: str, labelled: int, decisions: int, pace: float, **chosen: Any
) -> None:
    """Time how long after a decision the next sentences have new suggestions."""
    options = AdaptOptions(**chosen)
    print_lines(
        waiting.measure(data / corpus, options, labelled=labelled, decisions=decisions, pace=pace)
    )


def print_lines(lines: Iterable[str]) -> None:
    """Each as soon as it comes, and above any progress bar."""
    for line in lines:
        tqdm.write(line)
        sys.stdout.flush()


COMMANDS = [reviewer, cold_start, time_waiting]
