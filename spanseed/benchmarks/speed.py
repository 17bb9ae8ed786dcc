"""Adapting and tagging as whole processes on the CPU, beside the transformers pipeline."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from spanseed import api, engine
from spanseed.benchmarks import processes
from spanseed.benchmarks.simulation import labelled
from spanseed.engine.hub import locate
from spanseed.engine.protocols import DEFAULT_ENCODER, OnProgress

PEER = "dslim/bert-base-NER"


def measure(
    corpus: Path, support: str, encoder: str | None, peer: str, on_progress: OnProgress
) -> Iterator[str]:
    """Adapt on the first support set, then tag pool.conll."""
    pool, sentences = corpus / "pool.conll", labelled(corpus, "pool")
    peer_folder, _ = locate(peer, None, on_progress)  # no download is timed
    locate(encoder := encoder or DEFAULT_ENCODER, None, on_progress)
    with TemporaryDirectory() as scratch:
        model, lines, out = (Path(scratch, name) for name in ("model", "lines.txt", "out.conll"))
        lines.write_text("\n".join(" ".join(example.words) for example in sentences), "utf-8")
        adapting = processes.spanseed(
            *("adapt", corpus / "support" / f"{support}-1.conll", "--out", model),
            *("--types", corpus / "types.json", "--unlabelled", pool),
            *("--encoder", encoder, "--device", "cpu"),
        )
        yield f"{corpus.name}/{support}, {len(sentences):,} sentences. Adapting: {adapting}"
        script = Path(engine.__file__).parent / "neural" / "peer.py"
        usual = processes.python("-P", script, peer_folder, lines)
        yield f"The pipeline: {usual}"
        for name, flags in (("Tagging", []), ("In full precision", ["--full-precision"])):
            cost = processes.spanseed("tag", model, pool, "--out", out, "--device", "cpu", *flags)
            f1 = 100 * api.evaluate(pool, out)["f1"]
            yield f"{name}: {cost}, {usual.seconds / cost.seconds:.1f} times as fast, F1 {f1:.1f}"
