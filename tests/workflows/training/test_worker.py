"""The real worker process, with a real small encoder."""

import io
import socket
import subprocess
from dataclasses import replace
from datetime import date
from zipfile import ZipFile

import pytest

import spanseed
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import runs
from spanseed.storage.jobs import JobState, Kind
from spanseed.workflows import processes
from spanseed.workflows.quality import checking
from spanseed.workflows.training import adapting, handover, worker
from tests.helpers import SMALL_ENCODER, SUPPORT, add_file, eventually, exported, jsonl, rows

OPTIONS = AdaptOptions(encoder=SMALL_ENCODER, device="cpu")


@pytest.fixture(autouse=True)
def labelled(project):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "She took metformin and had dizziness.")


def finished(project):
    return eventually(lambda: not (job := adapting.latest_job(project)).active and job)


def training(project):
    eventually(lambda: adapting.latest_job(project).stage == "Learning from your labels")


def test_cancel_kill_retry_and_tag_more(project):
    adapting.start(project, OPTIONS)
    with pytest.raises(SpanseedError, match="already being adapted"):
        adapting.start(project, OPTIONS)
    training(project)
    adapting.cancel(project)
    assert finished(project).state is JobState.CANCELLED

    adapting.start(project, OPTIONS)
    training(project)
    processes.stop_worker(project)
    dead = finished(project)
    assert (dead.state, dead.problem) == (JobState.FAILED, processes.DIED)
    assert rows(project, "SELECT sum(has_model) FROM runs") == [(0,)]

    adapting.retry(project, dead, OPTIONS)
    last = finished(project)
    assert (last.kind, last.state, last.device) == (Kind.TAG, JobState.DONE, "CPU")
    with project.reading() as db:
        run = runs.current(db)
    assert (run.id, run.trained_on.sentences) == (3, 6)
    assert run.losses
    predicted = "She took [metformin|Drug] and had [dizziness|Symptom]."
    assert exported(project, "predicted") == [*SUPPORT, predicted]

    processes.stop_worker(project)  # so the model has to come from its folder
    add_file(project, "c.txt", "He was given heparin.")
    adapting.tag_the_rest(project)
    assert finished(project).state is JobState.DONE
    assert exported(project, "predicted")[-1] == "He was given [heparin|Drug]."


def test_offline_is_a_plain_message(project, tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
        adapting.start(project, OPTIONS)
        job = finished(project)
    assert job.state is JobState.FAILED
    assert "check the internet connection" in job.problem


def test_an_idle_worker_leaves_and_frees_the_lock(project):
    worker.serve(project, idle_seconds=0)
    with processes.worker_lock(project, timeout=0) as free:
        assert free


def test_trying_again_uses_the_options_chosen_since(project, monkeypatch):
    monkeypatch.setattr(processes, "start_worker", lambda _: None)
    adapting.start(project, AdaptOptions(encoder="mistyped"))
    adapting.cancel(project)
    adapting.choose_options(project, OPTIONS)
    adapting.retry(project, adapting.latest_job(project))
    with project.reading() as db:
        assert runs.all_runs(db)[0].options == OPTIONS


def test_on_windows_the_worker_gets_a_console_of_its_own(project, monkeypatch):
    asked, popen = {}, subprocess.Popen
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(
        subprocess, "Popen", lambda _, **given: asked.update(given) or popen("true")
    )
    processes.start_worker(project)
    assert asked["creationflags"] == 0x8000200


def test_a_student_is_offered_downloaded_archived_and_brought_into_another_project(
    project, tmp_path
):
    check = [f"On day {day} she took [heparin|Drug] ." for day in range(20)]
    add_file(project, "check.jsonl", jsonl(*check), reserved=True)
    checking.set_threshold(project, 0.25)
    adapting.start(project, replace(OPTIONS, method="quick"))
    finished(project)
    (teacher,), _ = handover.saved_runs(project)
    adapting.distil(project, teacher)
    assert finished(project).state is JobState.DONE
    (student, _), in_use = handover.saved_runs(project)
    offer = handover.offer(project, teacher)
    assert (in_use.id, offer.student.id, len(offer.student_check)) == (teacher.id, student.id, 20)
    assert offer.student.sentences_per_second
    assert offer.teacher.sentences_per_second

    adapting.use_run(project, student.id)
    finished(project)
    assert "[metformin|Drug]" in exported(project, "predicted")[6]
    for run in (teacher, student):
        ZipFile(io.BytesIO(packed := handover.packed(project, run))).extractall(tmp_path)
        assert handover.size_of(project, run) == pytest.approx(len(packed), abs=10_000)
        folder = tmp_path / f"trial-model-{run.id}"
        card = (folder / "README.md").read_text()
        assert f"Made on {date.today()}" in card
        assert "On 20 check sentences" in card
        assert "--min-confidence 0.25" in card
        assert spanseed.load(folder).tag("She took aspirin.")[0].label == "Drug"
    assert "from 6 labelled" in card

    spanseed.archive(project.folder, tmp_path / "all.zip")
    spanseed.restore(tmp_path / "all.zip", tmp_path / "copy")
    adapting.bring_in(project, str(tmp_path / "copy" / "models" / f"run-{student.id}"))
    assert finished(project).state is JobState.DONE
    assert handover.saved_runs(project)[1].kind == "existing"
