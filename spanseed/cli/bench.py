"""`spanseed bench`: one command for each protocol."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from spanseed.benchmarks import episodes, results
from spanseed.benchmarks.few_shot import FewShot
from spanseed.benchmarks.source import source_model
from spanseed.cli.options import PATH, adapting, named_values, together
from spanseed.engine import methods
from spanseed.engine.protocols import AdaptOptions
from spanseed.progress_bars import progress_bars

_COUNT = click.IntRange(min=1)

_common = together(
    click.option("--results", "rows", required=True, type=PATH, help="A JSONL file to add to."),
    adapting,
)
_support_sets = together(
    click.argument("tasks", metavar="CORPUS/SUPPORT...", nargs=-1, required=True),
    click.option("--sets", default="1,2,3", show_default=True, help="The support sets' numbers."),
    click.option("--split", default="test-sample", show_default=True, help="The file to score on."),
    click.option("--no-unlabelled", is_flag=True, help="Do not read the corpus's pool.conll."),
    click.option("--swap-descriptions", is_flag=True, help="Give each type another's description."),
)
_source_training = together(
    click.option(
        "--source-method",
        type=click.Choice(methods.NAMES),
        help="How to train on source.conll.  [default: --method]",
    ),
    named_values("--source-set", "source_settings", "As --set, for training on source.conll."),
)


@click.group()
def bench() -> None:
    """Measure spanseed on public corpora. Runs that are already in --results are not repeated."""


@bench.command("few-shot")
@click.argument("data", type=PATH)
@_support_sets
@_common
def few_shot(data: Path, **options: Any) -> None:
    """Adapt on each support set under DATA, with no source corpus."""
    _run(_few_shot(data, options).trials, source=None, **options)


@bench.command()
@click.argument("data", type=PATH)
@click.argument("source")
@_support_sets
@_source_training
@_common
def transfer(data: Path, source: str, **options: Any) -> None:
    """Train on the corpus SOURCE, then adapt on each support set (domain adaptation)."""
    _run(_few_shot(data, options).trials, source=data / source, **options)


@bench.command("episodes")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option("--ways", type=_COUNT, default=5, show_default=True, help="Types in an episode.")
@click.option("--shots", type=_COUNT, default=1, show_default=True, help="K to 2K of each type.")
@click.option("--count", type=click.IntRange(1, 100_000), default=50, show_default=True)
@click.option("--split", default="test", show_default=True, help="The file to draw episodes from.")
@click.option("--no-source", is_flag=True, help="Do not train on source.conll first.")
@_source_training
@_common
def run_episodes(
    data: Path,
    corpus: str,
    ways: int,
    shots: int,
    count: int,
    split: str,
    no_source: bool,
    **options: Any,
) -> None:
    """Train on CORPUS's source types, then adapt to its others in episodes (label extension)."""
    drawn = episodes.draw(data / corpus, split=split, ways=ways, shots=shots, count=count)
    trials = partial(episodes.trials, f"{corpus}/{ways}way-{shots}shot", split, drawn)
    _run(trials, source=None if no_source else data / corpus, **options)


def _few_shot(data: Path, options: dict[str, Any]) -> FewShot:
    """Takes its own options out of `options`."""
    return FewShot(
        data=data,
        tasks=options.pop("tasks"),
        sets=[click.INT(number) for number in options.pop("sets").split(",")],
        split=options.pop("split"),
        unlabelled=not options.pop("no_unlabelled"),
        swapped_descriptions=options.pop("swap_descriptions"),
    )


def _run(
    trials: Callable[[AdaptOptions], list[results.Trial]],
    *,
    rows: Path,
    source: Path | None,
    source_method: str | None = None,
    source_settings: dict[str, str] | None = None,
    **chosen: Any,
) -> None:
    options = methods.resolved(AdaptOptions(**chosen))
    results.read_rows(rows)  # like a faulty setting, a faulty file should show before any training
    with progress_bars(show=sys.stderr.isatty()) as on_progress:
        if source:
            method = source_method or options.method
            first = replace(options, method=method, settings=source_settings or {})
            model = source_model(source, first, rows.resolve().parent / "sources", on_progress)
            options = replace(options, encoder=None, start_from=model)
        for line in results.summary(results.run(trials(options), rows, on_progress)):
            tqdm.write(line)
            sys.stdout.flush()
