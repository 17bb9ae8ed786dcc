"""Killing the real server at random moments while a client labels."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx

from spanseed.benchmarks.app_client import AppClient, running_app
from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.files import File
from spanseed.engine.progress import OnProgress, Progress
from spanseed.storage import labels, sentences
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.workflows.projects import entity_types
from spanseed.workflows.transfer import importing
from spanseed.workflows.transfer.uploads import Upload

_SENTENCE, _SENTENCES = "Zinc helps. ", 500
_LONGEST_LIFE_SECONDS = 0.4


def measure(kills: int, seed: int, on_progress: OnProgress) -> str:
    """After each kill the database must be sound, and hold every decision that was answered."""
    rng, total = Random(seed), 0
    with TemporaryDirectory() as home:
        project = Project.create(Path(home, "kills"), "Kills")
        entity_types.add(project, "Drug", "")
        text = File.of("text.txt", (_SENTENCE * _SENTENCES).encode())
        importing.import_uploads(project, [Upload(text)], author="benchmark")
        for kill in range(1, kills + 1):
            with running_app(project) as client:
                answered = dict(_label_until_killed(client, rng.uniform(0, _LONGEST_LIFE_SECONDS)))
            project.check_integrity()
            with project.reading() as db:
                stored = sentences.by_ids(db, list(answered.values()))
                if not all(
                    labels.is_saved(db, d) and stored[n].labels for d, n in answered.items()
                ):
                    raise SpanseedError(f"Kill {kill} lost a decision that had been acknowledged.")
            total += len(answered)
            on_progress(Progress("Killing the server", kill, kills))
    return f"{kills:,} kills: all {total:,} acknowledged decisions were kept."


def _label_until_killed(client: AppClient, seconds: float) -> Iterator[tuple[str, int]]:
    """Each answered decision's id and sentence. The clock starts with the first answer."""
    with suppress(httpx.TransportError):
        for number in count():
            decision, sentence = uuid.uuid4().hex, 1 + number % _SENTENCES
            start = (sentence - 1) * len(_SENTENCE)
            fields = {"id": decision, "sentence": sentence, "labels": [[start, start + 4, 1]]}
            fields |= {"status": "confirmed", "origin": "drawn"}
            client.ask("decisions", Queue(), decisions=[fields])
            yield decision, sentence
            if number == 0:
                threading.Timer(seconds, client.server.kill).start()
