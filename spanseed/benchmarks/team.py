"""Simulated people labelling at once on a real team server, which is killed now and then."""

import os
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from unittest.mock import patch

import httpx
import numpy as np

from spanseed import api
from spanseed.benchmarks.app_client import free_port, http_client, serving
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import labels, versions
from spanseed.storage.project import Project
from spanseed.storage.queues import Order, Queue
from spanseed.storage.team import Role
from spanseed.ui.gate import COOKIE
from spanseed.workflows import processes
from spanseed.workflows.projects import catalog
from spanseed.workflows.team import members
from spanseed.workflows.training import adapting

_DOUBLE_SHARE = 0.2
_RETRY_SECONDS = 0.3
_QUEUE = asdict(Queue(order=Order.USEFUL))


@dataclass
class _Person:
    """She sends what the editor does, and accepts whatever is suggested."""

    client: httpx.Client
    address: dict[str, str]
    rng: Random
    dealt: set[int] = field(default_factory=set)
    saves: dict[str, float] = field(default_factory=dict)  # seconds, by the decision's id

    def work(self, pace: float, stop: Event) -> None:
        held: list[int] = []
        while not stop.is_set():
            cards = self._ask("cards", queue=_QUEUE, held=held)[0]["cards"]
            self.dealt.update(card["id"] for card in cards)
            time.sleep(self.rng.uniform(0.5, 1.5) * pace)
            self._ask("news")
            self._ask("counts")
            for card in cards[:1]:
                held.append(card["id"])
                self._ask("cards", queue=_QUEUE, ids=held[-5:])
                self._accept(card)

    def _accept(self, card: dict[str, Any]) -> None:
        words = card["offsets"]
        drawn = [[words[s["start"]][0], words[s["end"] - 1][1], s["type"]] for s in card["spans"]]
        fields = {"id": uuid.uuid4().hex, "sentence": card["id"], "labels": drawn}
        _, seconds = self._ask(
            "decisions", decisions=[fields | {"status": "confirmed", "origin": "accepted"}]
        )
        self.saves[fields["id"]] = seconds

    def _ask(self, route: str, **fields: Any) -> tuple[Any, float]:
        """The answer, and how long the try that got it took."""
        for _ in range(round(60 / _RETRY_SECONDS)):
            try:
                answer = self.client.post(f"/editor/{route}", json=self.address | fields)
                return answer.raise_for_status().json(), answer.elapsed.total_seconds()
            except httpx.TransportError:
                time.sleep(_RETRY_SECONDS)
        raise SpanseedError("The server did not come back.")


def measure(
    corpus: Path, *, count: int, seconds: float, kills: int, pace: float, encoder: str | None
) -> Iterator[str]:
    with TemporaryDirectory() as home, patch.dict(os.environ, {catalog.HOME_VARIABLE: home}):
        project, port = _project(corpus, encoder), free_port()
        people = [_invited(project, port, number) for number in range(count)]
        stop = Event()
        with ThreadPoolExecutor(count) as pool:
            try:
                working = [pool.submit(person.work, pace, stop) for person in people]
                for life in range(kills + 1):
                    with serving(Path(home), port, "--team"):
                        time.sleep(seconds / (kills + 1))
                        if life == kills:
                            stop.set()
                            for future in working:
                                future.result()
            finally:
                stop.set()
                processes.stop_worker(project)
        yield from _findings(project, people, kills)


def _project(corpus: Path, encoder: str | None) -> Project:
    """A support set is labelled already, which gives it its types."""
    project = catalog.create_project("Team")
    api.import_files(project.folder, [min((corpus / "support").glob("*.conll"))])
    api.import_files(project.folder, [corpus / "pool.conll"], labels="ignore")
    adapting.choose_options(project, AdaptOptions(encoder=encoder))
    members.set_up("Owner")
    with project.writing() as db:
        versions.set_double_share(db, _DOUBLE_SHARE)
    return project


def _invited(project: Project, port: int, number: int) -> _Person:
    members.invite(f"Annotator {number}", Role.ANNOTATOR, [project])
    client = http_client(port)
    client.cookies.set(COOKIE, members.cookie_of(members.all_members()[-1]))
    address = {"project": project.folder.name, "uid": catalog.uid_of(project)}
    return _Person(client, address, Random(number))


def _findings(project: Project, people: list[_Person], kills: int) -> Iterator[str]:
    project.check_integrity()
    saves = {decision: took for person in people for decision, took in person.saves.items()}
    dealt = Counter(number for person in people for number in person.dealt)
    with project.reading() as db:
        lost = sum(not labels.is_saved(db, decision) for decision in saves)
        doubled = versions.doubled(db, list(dealt))
    mistakes = sum(times > 1 + (number in doubled) for number, times in dealt.items())
    median, slow, slowest = 1000 * np.percentile(list(saves.values()), [50, 95, 100])
    yield f"{len(people)} people, {len(saves):,} decisions, {kills} kills of the server"
    yield f"Saving, ms: median {median:.0f}; 95% within {slow:.0f}; at most {slowest:.0f}"
    on_purpose = sum(dealt[number] == 2 for number in doubled)
    yield f"Lost: {lost}. Dealt to two on purpose: {on_purpose}; by mistake: {mistakes}"
    if lost or mistakes:
        raise SpanseedError("A decision was lost, or a sentence was dealt twice by mistake.")
