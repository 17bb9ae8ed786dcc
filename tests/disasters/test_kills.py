"""Kills at random moments, and many writers at once.

The server is the whole app. The other processes are forked with torch loaded, to save its seconds.
"""

import multiprocessing
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from random import Random

import httpx
import pytest

import spanseed
from spanseed.benchmarks.kills import measure
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import jobs, runs
from spanseed.storage.jobs import Kind
from spanseed.workflows import processes
from spanseed.workflows.training import adapting, worker
from tests.helpers import SUPPORT, add_file, eventually, exported, jsonl, rows, until
from tests.server import Server

FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload(["tests.disasters.preloaded"])
UNLABELLED = 3000
PATIENCE = 300


@pytest.fixture(autouse=True)
def labelled(project, monkeypatch):
    monkeypatch.setattr(processes, "start_worker", lambda _: None)  # each test starts its own
    add_file(project, "a.jsonl", jsonl(*SUPPORT))


@pytest.fixture
def chance():
    return Random(0)


def text(mark):
    return " ".join(f"She took tablet {mark} {number}." for number in range(UNLABELLED))


def started(function, *arguments):
    process = FORKING.Process(target=function, args=arguments)
    process.start()
    return process


def duration(process):
    start = time.monotonic()
    process.join(PATIENCE)
    assert process.exitcode == 0
    return time.monotonic() - start


def kill(process, project):
    """Returns whether it was still at work."""
    process.kill()
    process.join()
    assert rows(project, "PRAGMA integrity_check") == [("ok",)]
    assert exported(project)[: len(SUPPORT)] == SUPPORT
    return process.exitcode != 0


def label(server, project, acknowledged, going_on):
    """Send decisions as the editor does, and note each one that is answered."""
    ((uid,),) = rows(project, "SELECT value FROM settings WHERE key = 'uid'")
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client:
        for _ in until(lambda: not going_on(), 50_000):
            sentence = len(SUPPORT) + 1
            fields = {"id": uuid.uuid4().hex, "sentence": sentence, "labels": [[0, 3, 1]]}
            decisions = [fields | {"status": "draft", "origin": "drawn"}]
            body = {"project": project.folder.name, "uid": uid, "decisions": decisions}
            client.post("/editor/decisions", json=body).raise_for_status()
            acknowledged.append(fields["id"])


def labelled_by(project):
    sql = "SELECT decision FROM revisions JOIN labels ON revision_id = id"
    return {decision for (decision,) in rows(project, sql)}


def test_killing_the_server_loses_no_acknowledged_label():
    assert measure(4, 0, lambda _: None).startswith("4 kills: all ")


def test_a_killed_import_is_whole_or_absent(project, tmp_path, chance):
    def importing(mark):
        (tmp_path / "b.txt").write_text(text(mark))
        return started(spanseed.import_files, project.folder, [tmp_path / "b.txt"])

    marks, kills = count(), []
    usual = min(duration(importing(next(marks))) for _ in range(2))
    for _ in until(lambda: sum(kills) == 14):
        process = importing(next(marks))
        process.join(chance.uniform(0.2, 1) * usual)
        kills.append(kill(process, project))
        ((sources, sentences, indexed),) = rows(
            project,
            "SELECT count(*) - 1, (SELECT count(*) FROM sentences), (SELECT count(*) FROM search) "
            "FROM sources",
        )
        assert sentences == indexed == len(SUPPORT) + sources * UNLABELLED


def test_no_half_written_model_is_used(project, tiny_encoder, chance):
    def adapting_process():
        adapting.start(project, AdaptOptions(encoder=str(tiny_encoder), device="cpu"))
        return started(worker.serve, project, 0)

    def is_saving_or_over(process, before):
        return not process.is_alive() or set(project.models_folder.iterdir()) - before

    usual, kills = duration(adapting_process()), []
    for _ in until(lambda: sum(kills) == 10):
        process = adapting_process()
        if sum(kills) % 2:  # saving is over so soon that chance would seldom hit it
            stage = set(project.models_folder.iterdir())
            eventually(partial(is_saving_or_over, process, stage), pause=0.0005)
        process.join(chance.uniform(0, 0.005 if sum(kills) % 2 else usual))
        kills.append(kill(process, project))
        adapting.cancel(project)
        with project.reading() as db:
            assert runs.current(db).has_model
            saved = next(run for run in runs.all_runs(db) if run.has_model)
        assert spanseed.load(project.model_folder(saved.id), progress=False).types
    duration(started(worker.serve, project, 0))
    assert list(project.models_folder.glob(".*")) == []


def test_killed_tagging_goes_on_without_doing_anything_twice(project, tiny_encoder, chance):
    adapting.start(project, AdaptOptions(encoder=str(tiny_encoder), device="cpu"))
    duration(started(worker.serve, project, 0))
    with project.writing() as db:
        db.execute("CREATE TABLE tagged (id)")
        db.execute(
            "CREATE TRIGGER noted AFTER INSERT ON predictions BEGIN "
            "INSERT INTO tagged VALUES (NEW.sentence_id); END"
        )

    def tagged():
        return rows(project, "SELECT count(*) FROM tagged")[0][0]

    marks, kills, added = count(), [], 0
    for _ in until(lambda: sum(kills) == 10):
        if added - (before := tagged()) < UNLABELLED / 2:
            added += add_file(project, "b.txt", text(next(marks))).added.sentences
        adapting.tag_the_rest(project)
        process = started(worker.serve, project, 0)
        eventually(lambda before=before: tagged() > before)
        process.join(chance.uniform(0, 0.1))
        kills.append(kill(process, project))
    adapting.tag_the_rest(project)
    duration(started(worker.serve, project, 0))
    assert rows(project, "SELECT count(*), count(DISTINCT id) FROM tagged") == [(added, added)]


def test_two_tabs_the_worker_and_the_command_line_write_at_once(project, tiny_encoder, tmp_path):
    add_file(project, "b.txt", text("b"))
    (tmp_path / "c.txt").write_text(text("c"))
    command = [sys.executable, "-m", "spanseed", "import", project.folder, tmp_path / "c.txt"]
    acknowledged, finished = [], threading.Event()
    with Server(project.folder.parent) as server, ThreadPoolExecutor() as pool:
        arguments = (server, project, acknowledged, lambda: not finished.wait(0.02))
        tabs = [pool.submit(label, *arguments) for _ in range(2)]
        adapting.start(project, AdaptOptions(encoder=str(tiny_encoder), device="cpu"))
        process = started(worker.serve, project, 0)
        imported = subprocess.run(command)
        process.join(PATIENCE)
        finished.set()
        for tab in tabs:
            tab.result()
    assert (imported.returncode, process.exitcode) == (0, 0)
    assert labelled_by(project) >= set(acknowledged) != set()
    with project.reading() as db:
        assert (jobs.latest(db).kind, jobs.latest(db).state) == (Kind.TAG, jobs.JobState.DONE)
