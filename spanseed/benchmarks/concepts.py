"""Linking: how often it is right, and how soon a large vocabulary answers."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from spanseed import api
from spanseed.benchmarks import timing
from spanseed.engine import formats
from spanseed.engine.formats import vocabulary
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym
from spanseed.engine.records import Span
from spanseed.storage.project import Project
from spanseed.workflows.concepts import choosing, links
from spanseed.workflows.projects import entity_types

_SEARCHES = 50


def measure(corpus: Path, size: int) -> Iterator[str]:
    """Link dev.jsonl to terms.csv. Then, in a project, to that with made-up terms up to `size`."""
    gold, terms = corpus / "dev.jsonl", corpus / "terms.csv"
    synonyms = vocabulary.read(File.at(terms), Notes())
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "linked.jsonl")
        cost = timing.spanseed("link", gold, "--terms", terms, "--out", out)
        codes = {synonym.code for synonym in synonyms}
        right = [
            guess.concept == (truth.concept if truth.concept in codes else None)
            for truth, guess in zip(_spans(gold), _spans(out), strict=True)
            if truth.concept
        ]
        share = 100 * sum(right) / max(1, len(right))
        yield f"{len(synonyms):,} terms: {share:.1f}% of {len(right):,} mentions right; {cost}"
        api.import_files(folder := Path(scratch, "project"), [gold])
        yield from _answers(Project.open(folder), _padded(synonyms, size))


def _spans(path: Path) -> list[Span]:
    return [span for one in formats.read(path, ReadOptions(nested=True)) for span in one.spans]


def _padded(synonyms: Sequence[Synonym], size: int) -> list[Synonym]:
    """Each made-up term mixes the real ones' words, so that it competes with them."""
    rng, words = Random(0), [word for synonym in synonyms for word in synonym.text.split()]
    made_up = (
        Synonym(" ".join(rng.choices(words, k=rng.randint(2, 5))), synonyms[0].type, f"X{n // 3}")
        for n in range(size - len(synonyms))
    )
    return [*synonyms, *made_up]


def _answers(project: Project, synonyms: Sequence[Synonym]) -> Iterator[str]:
    started = time.perf_counter()
    added = choosing.load_vocabulary(project, synonyms, None, Notes())
    yield f"Loading {added:,} terms: {time.perf_counter() - started:.1f} s"
    started = time.perf_counter()
    links.complete(project, Notes())
    yield f"Indexing them, and linking every mention: {time.perf_counter() - started:.1f} s"
    type_id, waits = entity_types.all_types(project)[0].id, []
    for length, synonym in enumerate(Random(0).choices(synonyms, k=_SEARCHES)):
        started = time.perf_counter()
        choosing.search(project, type_id, synonym.text[: 1 + length % 20])
        waits.append(1000 * (time.perf_counter() - started))
    yield f"The slowest of {_SEARCHES} searches: {max(waits):.0f} ms"
