"""Large projects: the commands' time and memory, and how soon a real server answers."""

import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from spanseed import api
from spanseed.benchmarks import timing
from spanseed.benchmarks.app_client import AppClient, running_app
from spanseed.benchmarks.random_encoder import save_untrained
from spanseed.benchmarks.simulation import labelled
from spanseed.engine import formats
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.records import Example, Mention, Status
from spanseed.engine.text.documents import from_words
from spanseed.storage import sentences, types
from spanseed.storage.project import Project
from spanseed.storage.queues import Order, Queue
from spanseed.workflows import live, processes
from spanseed.workflows.training import adapting

_PAGES = ("", "types", "texts", "label", "terms", "adapt", "review", "quality", "export")
_DOCUMENT_SENTENCES, _CONFIRMED, _REPEATS, _DECISIONS = 10, 500, 5, 50


def measure(corpus: Path, sizes: Sequence[int], encoder: str | None) -> Iterator[str]:
    """Each project repeats pool.conll, with a suggestion for every label. A tiny encoder tags."""
    pool = labelled(corpus, "pool")
    with TemporaryDirectory() as scratch:
        folder, words = Path(scratch), (word for example in pool for word in example.words)
        tiny = save_untrained(folder / "encoder", words, width=32, layers=1)
        confirmed, texts, out = (folder / f"{name}.jsonl" for name in ("own", "texts", "out"))
        own = (from_words([example], Status.CONFIRMED) for example in pool[:_CONFIRMED])
        formats.write(own, confirmed, None, Notes())
        api.adapt(confirmed, encoder=tiny, settings={"steps": 1}, progress=False).save(
            folder / "model"
        )
        for size in sizes:
            _write_corpus(pool, size, texts)
            path = folder / "home" / f"of-{size}"
            importing = timing.spanseed("import", path, confirmed, texts)
            with Project.open(path).reading() as db:
                yield f"{sentences.tally(db).sentences:,} sentences"
            yield f"  import: {importing}"
            yield f"  export: {timing.spanseed('export', path, out, '--all')}"
            yield f"  tag: {timing.spanseed('tag', folder / 'model', texts, '--out', out)}"
            yield from _answers(Project.open(path), pool, AdaptOptions(encoder=encoder))


def _write_corpus(pool: Sequence[Example], size: int, path: Path) -> None:
    """As raw text, which importing has to cut. A number makes each sentence unlike the rest."""
    numbered = (
        Example(
            ("Case", f"{number}:", *example.words, *(["."] if example.words[-1] != "." else [])),
            tuple(
                Mention(m.start + 2, m.end + 2, m.label, 0.5 + number % 50 / 100)
                for m in example.mentions
            ),
        )
        for number, example in enumerate(islice(cycle(pool), size))
    )
    groups = iter(lambda: list(islice(numbered, _DOCUMENT_SENTENCES)), [])
    documents = (replace(from_words(g, Status.PREDICTED), pretokenized=False) for g in groups)
    formats.write(documents, path, None, Notes())


def _answers(project: Project, pool: Sequence[Example], options: AdaptOptions) -> Iterator[str]:
    live.switch(project, on=False)
    with project.writing() as db:
        used, unused = types.all_types(db)[0].id, types.add(db, "Found nowhere")
    ((common, _),) = Counter(w for e in pool for w in e.words if w.isalpha()).most_common(1)
    queues = {order.value: Queue(order=order) for order in Order} | {
        "skipped": Queue(statuses=[Status.SKIPPED]),
        "skipped, random": Queue(statuses=[Status.SKIPPED], order=Order.RANDOM),
        "confirmed, surest": Queue(statuses=[Status.CONFIRMED], order=Order.SUREST),
        "a type": Queue(predicted=True, type_ids=[used]),
        "a type found nowhere": Queue(predicted=True, type_ids=[unused]),
        "the same, random": Queue(predicted=True, type_ids=[unused], order=Order.RANDOM),
        "rare confidence": Queue(predicted=True, confidence=(0.0, 0.05)),
        "rare confidence, random": Queue(confidence=(0.0, 0.05), order=Order.RANDOM),
        "unchecked": Queue(statuses=[Status.CONFIRMED], unchecked_for=unused),
        "check set": Queue(check_set=True, order=Order.RANDOM),
        "search, commonest word": Queue(search=common, order=Order.USEFUL),
        "the same, surest": Queue(search=common, order=Order.SUREST),
        "search, one letter": Queue(search=common[0], order=Order.RANDOM),
        "search, no match": Queue(search="xyzzy", order=Order.USEFUL),
    }
    started = time.perf_counter()
    with running_app(project) as client:
        client.open("")
        yield f"  first page, from starting the app: {time.perf_counter() - started:.1f} s"
        yield _listed("pages", {p or "projects": partial(client.open, p) for p in _PAGES})
        yield _listed("queues", {n: partial(client.ask, "cards", q) for n, q in queues.items()})
        try:
            adapting.start(project, options)
            while (job := adapting.latest_job(project)) and job.active and not job.total:
                time.sleep(0.1)
            waits = [_milliseconds(partial(_label, client)) for _ in range(_DECISIONS)]
        finally:
            processes.stop_worker(project)
    yield f"  labelling while adapting, ms: median {median(waits):.0f}; at most {max(waits):.0f}"


def _label(client: AppClient) -> None:
    for card in client.ask("cards", Queue(), few=True)["cards"][:1]:
        fields = {"id": uuid.uuid4().hex, "sentence": card["id"], "labels": []}
        decision = fields | {"status": "confirmed", "origin": "accepted"}
        client.ask("decisions", Queue(), decisions=[decision])


def _listed(title: str, actions: dict[str, Callable[[], object]]) -> str:
    times = {
        name: median(_milliseconds(act) for _ in range(_REPEATS)) for name, act in actions.items()
    }
    return f"  {title}, median ms: " + "; ".join(f"{name} {ms:.0f}" for name, ms in times.items())


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)
