"""`spanseed bench`: one command for each protocol."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from spanseed.benchmarks import episodes, results
from spanseed.benchmarks.few_shot import FewShot
from spanseed.benchmarks.source import source_model, source_options
from spanseed.cli import bench_live, bench_speed
from spanseed.cli import options as shared
from spanseed.cli.options import COUNT, PATH, named_values, together
from spanseed.engine import methods
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.models.settings import NO_START
from spanseed.progress_bars import progress_bars

_common = together(shared.results, shared.adapting, shared.full_precision)
_support_sets = together(
    shared.support_sets,
    click.option("--no-unlabelled", is_flag=True, help="Do not read the corpus's pool.conll."),
    click.option("--swap-descriptions", is_flag=True, help="Give each type another's description."),
)
_source_training = together(
    click.option(
        "--source-method",
        type=click.Choice(methods.NAMES),
        help="How to train on source.conll.  [default: --method, or else bert-crf]",
    ),
    named_values("--source-set", "source_settings", "As --set, for training on source.conll."),
)


@click.group(commands=[*bench_live.COMMANDS, *bench_speed.COMMANDS])
def bench() -> None:
    """Measure spanseed on public corpora. Runs that are already in --results are not repeated."""


@bench.command("few-shot")
@click.argument("data", type=PATH)
@_support_sets
@_common
def few_shot(data: Path, **options: Any) -> None:
    """Adapt on each support set under DATA, with no source corpus."""
    _run_support_sets(data, source=None, **options)


@bench.command()
@click.argument("data", type=PATH)
@click.argument("source")
@_support_sets
@_source_training
@_common
def transfer(data: Path, source: str, **options: Any) -> None:
    """Train on the corpus SOURCE, then adapt on each support set (domain adaptation)."""
    _run_support_sets(data, source=data / source, **options)


@bench.command("episodes")
@click.argument("data", type=PATH)
@click.argument("corpus")
@click.option("--ways", type=COUNT, default=5, show_default=True, help="Types in an episode.")
@click.option("--shots", type=COUNT, default=1, show_default=True, help="K to 2K of each type.")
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
    if no_source and (options["source_method"] or options["source_settings"]):
        raise click.ClickException("--no-source rules out --source-method and --source-set.")
    if not options["start_from"]:  # the shipped start has learned from Few-NERD's test sentences
        options["settings"].setdefault("start", NO_START)
    trials = episodes.trials(data / corpus, split=split, ways=ways, shots=shots, count=count)
    _run(trials, source=None if no_source else data / corpus, **options)


def _run_support_sets(
    data: Path,
    *,
    tasks: tuple[str, ...],
    sets: list[int],
    split: str,
    no_unlabelled: bool,
    swap_descriptions: bool,
    **options: Any,
) -> None:
    protocol = FewShot(
        data=data,
        tasks=tasks,
        sets=sets,
        split=split,
        unlabelled=not no_unlabelled,
        swapped_descriptions=swap_descriptions,
    )
    _run(protocol.trials(), **options)


def _run(
    trials: list[results.Trial],
    *,
    rows: Path,
    source: Path | None,
    source_method: str | None = None,
    source_settings: dict[str, str] | None = None,
    **chosen: Any,
) -> None:
    options = AdaptOptions(**chosen)
    results.read_rows(rows, results.Row)  # a faulty file should show before any training
    with progress_bars() as on_progress:
        if source:
            first = source_options(options, source_method, source_settings or {})
            model = source_model(source, first, rows.parent / "sources", on_progress)
            settings = {name: value for name, value in options.settings.items() if name != "layers"}
            options = replace(options, encoder=None, start_from=model, settings=settings)
        bench_live.print_lines(results.summary(results.run(trials, options, rows, on_progress)))
