"""The commands that make and use models."""

from pathlib import Path
from typing import Any, cast

import click

from spanseed import api
from spanseed.api.reading import Reading, read_options
from spanseed.cli.options import (
    COUNT,
    PATH,
    adapting,
    device,
    file_format,
    full_precision,
    min_confidence,
    nested,
    reading,
    reading_labels,
    say,
)
from spanseed.cli.options import model as model_options
from spanseed.cluster.tagging import tag_file
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.writing import format_for
from spanseed.engine.models import checkpoint, hardware
from spanseed.engine.models.inference import check_confidence
from spanseed.engine.models.interfaces import DEFAULT_ENCODER
from spanseed.engine.start import PRETRAINING_STEPS
from spanseed.progress_bars import progress_bars


@click.command()
@click.argument("support", type=PATH, required=False)
@click.option("--out", required=True, type=PATH, help="The model folder to write.")
@click.option("--types", type=PATH, help='A JSON list of {"name", "description"}.')
@click.option("--unlabelled", type=PATH, help="More text of the same kind. Labels are ignored.")
@nested
@adapting
@reading
@reading_labels
def adapt(support: Path | None, out: Path, **options: Any) -> None:
    """Adapt a model to the labelled sentences in SUPPORT, or to the --types alone."""
    checkpoint.check_writable(out)
    api.adapt(support, full_precision=True, **options).save(out)  # it tags nothing here
    say(f"Adapted on the {hardware.describe_device(options['device'])} and saved in {out}.")


@click.command()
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
    say(f"Wrote {out}. Use it with: spanseed adapt --set start={out}")


@click.command()
@click.argument("model", type=PATH)
@click.argument("source", metavar="INPUT", type=PATH)
@click.option("--out", required=True, type=PATH, help="The file to write.")
@file_format
@min_confidence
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
    min_confidence: float,
    address: str | None,
    workers: int | None,
    device: str,
    full_precision: bool,
    **options: Any,
) -> None:
    """Find the entities in INPUT. If it is interrupted, run it again to resume."""
    source.stat()  # these fail at once, where loading the model takes seconds
    format_for(out, format)
    check_confidence(min_confidence)
    if address is None:
        if workers:
            raise SpanseedError("--workers applies only with --ray.")
        loaded = api.load(model, device=device, full_precision=full_precision)
        loaded.tag_file(source, out, format=format, min_confidence=min_confidence, **options)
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
                min_score=min_confidence,
                options=read_options(cast(Reading, options), labels=False),
                on_progress=on_progress,
            )
    say(f"Wrote {out}.")


@click.command()
@click.argument("model", type=PATH)
@click.argument("texts", type=PATH)
@click.option("--out", required=True, type=PATH, help="The Hugging Face model folder to write.")
@click.option("--labelled", type=PATH, help="Labelled sentences, which outrank MODEL.")
@click.option("--check", type=PATH, help="Labelled sentences to score on, and never train on.")
@click.option("--student", metavar="ENCODER", help="A name or a folder.  [default: MiniLM]")
@click.option("--seed", type=int, default=0, show_default=True)
@device
@reading
@reading_labels
def distil(model: Path, texts: Path, out: Path, device: str, **options: Any) -> None:
    """Have MODEL teach a small, fast, standard model on TEXTS."""
    texts.stat()
    api.load(model, device=device).distil(texts, out, **options)
    say(f"Distilled on the {hardware.describe_device(device)} and saved in {out}.")


COMMANDS = [adapt, pretrain, tag, distil]
