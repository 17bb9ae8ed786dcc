"""Adapting and tagging as whole processes on the CPU, beside the transformers pipeline."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from spanseed import api
from spanseed.benchmarks import timing
from spanseed.benchmarks.simulation import labelled
from spanseed.engine.models.hub import locate
from spanseed.engine.models.interfaces import DEFAULT_ENCODER
from spanseed.engine.progress import OnProgress

BASELINE = "dslim/bert-base-NER"


def measure(
    corpus: Path, support: str, encoder: str | None, baseline: str, on_progress: OnProgress
) -> Iterator[str]:
    """Adapt on the first support set, then tag pool.conll."""
    pool, sentences = corpus / "pool.conll", labelled(corpus, "pool")
    baseline_folder, _ = locate(baseline, None, on_progress)  # no download is timed
    locate(encoder := encoder or DEFAULT_ENCODER, None, on_progress)
    with TemporaryDirectory() as scratch:
        model, lines, out = (Path(scratch, name) for name in ("model", "lines.txt", "out.conll"))
        lines.write_text("\n".join(" ".join(example.words) for example in sentences), "utf-8")
        adapting = timing.spanseed(
            *("adapt", corpus / "support" / f"{support}-1.conll", "--out", model),
            *("--types", corpus / "types.json", "--unlabelled", pool),
            *("--encoder", encoder, "--device", "cpu"),
        )
        yield f"{corpus.name}/{support}, {len(sentences):,} sentences. Adapting: {adapting}"
        script = Path(__file__).with_name("pipeline_baseline.py")
        usual = timing.python("-P", script, baseline_folder, lines)
        yield f"The pipeline: {usual}"
        for name, flags in (("Tagging", []), ("In full precision", ["--full-precision"])):
            cost = timing.spanseed("tag", model, pool, "--out", out, "--device", "cpu", *flags)
            f1 = 100 * api.evaluate(pool, out)["f1"]
            yield f"{name}: {cost}, {usual.seconds / cost.seconds:.1f} times as fast, F1 {f1:.1f}"
