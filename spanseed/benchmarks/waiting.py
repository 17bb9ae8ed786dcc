"""How long a person waits for live suggestions, with the real worker processes."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from spanseed.benchmarks.simulation import Person, person_at_work
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import labels
from spanseed.storage.queues import Order, Queue
from spanseed.workflows import live, processes
from spanseed.workflows.training import adapting

_FIRST_LABELS = 3
_POLL_SECONDS = 0.05
_PATIENCE_SECONDS = 900
_SETTLED_SECONDS = 8  # without news, after which the worker has read its whole pool


def measure(
    corpus: Path, options: AdaptOptions, *, labelled: int, decisions: int, pace: float
) -> Iterator[str]:
    """A line for each stage of one project's life. She takes `pace` seconds for a sentence."""
    with person_at_work(corpus, None, options.seed) as person:
        adapting.choose_options(person.project, options)
        live.switch(person.project, on=True)
        try:
            yield f"First suggestions, from a cold worker: {_first_wait(person):.1f} s"
            yield _timed("While the pool is being read", person, decisions, pace)
            _label(person, labelled - _FIRST_LABELS - decisions)
            _wait(person, lambda state: time.time() - state.published > _SETTLED_SECONDS)
            yield _timed(f"With {labelled} labelled sentences", person, decisions, pace)
            adapting.start(person.project, options)
            _wait(person, lambda _: (job := adapting.latest_job(person.project)) and job.total)
            yield _timed("The same, while adapting", person, decisions, pace)
        finally:
            processes.stop_worker(person.project)


def _first_wait(person: Person) -> float:
    _label(person, _FIRST_LABELS)
    queue = Queue(order=Order.USEFUL)
    return _wait(person, lambda _: (s := person.next_sentence(queue, [])) and s.suggestions)


def _timed(stage: str, person: Person, decisions: int, pace: float) -> str:
    waits = []
    for _ in range(decisions):
        time.sleep(pace)
        _label(person, 1, Order.USEFUL)
        waits.append(_until_learned(person))
    return f"{stage}: median {median(waits):.1f} s, at most {max(waits):.1f} s"


def _label(person: Person, count: int, order: Order = Order.RANDOM) -> None:
    for _ in range(count):
        if not (sentence := person.next_sentence(Queue(order=order), [])):
            raise SpanseedError("The pool has too few sentences for this benchmark.")
        person.review(sentence)


def _until_learned(person: Person) -> float:
    with person.project.reading() as db:
        revision = labels.last_revision(db)
    return _wait(person, lambda state: state.revision >= revision)


def _wait(person: Person, until: Callable[[live.WorkerStatus], object]) -> float:
    started = time.perf_counter()
    while not until(state := live.keep_awake(person.project)):
        if state.problem or time.perf_counter() - started > _PATIENCE_SECONDS:
            raise SpanseedError(state.problem or "The worker did not answer.")
        time.sleep(_POLL_SECONDS)
    return time.perf_counter() - started
