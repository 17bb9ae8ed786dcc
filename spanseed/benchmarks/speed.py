"""Adapting, distilling and tagging as whole processes, beside the transformers pipeline."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from spanseed import api
from spanseed.benchmarks import timing
from spanseed.benchmarks.simulation import labelled
from spanseed.engine.evaluation.metrics import f1_score
from spanseed.engine.models.hub import locate
from spanseed.engine.models.interfaces import DEFAULT_ENCODER
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import Example, Status
from spanseed.engine.text.documents import from_words
from spanseed.engine.text.tag_schemes import tag_name

BASELINE = "dslim/bert-base-NER"


def measure(
    corpus: Path, support: str, encoder: str | None, baseline: str, on_progress: OnProgress
) -> Iterator[str]:
    """Adapt on the first support set, distil on pool.conll, and tag that with each model."""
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
        student, test = Path(scratch, "student"), corpus / "test-sample.conll"
        cost = timing.spanseed("distil", model, pool, "--out", student, "--device", "cpu")
        yield f"Distilling: {cost}, {cost.seconds / usual.seconds:.1f} times the pipeline’s time"
        cost = timing.spanseed("tag", student, pool, "--out", out, "--device", "cpu")
        yield f"The student: {cost}, {usual.seconds / cost.seconds:.1f} times as fast"
        teacher, own = (_f1(folder, test, out) for folder in (model, student))
        plain = _pipeline_f1(student, labelled(corpus, "test-sample"))
        yield (
            f"F1 on test-sample: the teacher {teacher:.1f}, the student {own:.1f}, "
            f"the student through the pipeline {plain:.1f}"
        )


def _f1(model: Path, gold: Path, out: Path) -> float:
    api.load(model, device="cpu", progress=False).tag_file(gold, out, progress=False)
    return float(100 * api.evaluate(gold, out)["f1"])


def _pipeline_f1(model: Path, examples: Sequence[Example]) -> float:
    """On words joined by spaces. An entity counts only if its characters are exactly right."""
    from spanseed.benchmarks.pipeline_baseline import pipeline  # it brings in torch

    documents = [from_words([example], Status.CONFIRMED) for example in examples]
    found = pipeline(str(model), "cpu", "first")([document.text for document in documents])
    true = {
        (n, s.start, s.end, tag_name(s.label)) for n, d in enumerate(documents) for s in d.spans
    }
    guessed = {
        (n, e["start"], e["end"], e["entity_group"]) for n, own in enumerate(found) for e in own
    }
    return 100 * f1_score(float(len(true & guessed)), len(guessed), len(true))
