"""The worker's two kinds of job: making a model, and tagging the project with it."""

import shutil
import time

from spanseed.engine import saved_models
from spanseed.engine.models import hardware
from spanseed.engine.models.inference import Predictor, chunk_size
from spanseed.engine.progress import Progress
from spanseed.storage import (
    cache,
    check_sentences,
    jobs,
    labels,
    predictions,
    runs,
)
from spanseed.storage.jobs import Job, JobState, Kind
from spanseed.storage.project import Database, Project
from spanseed.storage.runs import Run, RunKind
from spanseed.workflows.quality import checking
from spanseed.workflows.training import models

_REPORT_SECONDS = 0.5
# Small at first, so that review can start at once. Then chunks grow while they stay this quick.
_FIRST_CHUNK, _CHUNK_SECONDS = 8, 1.0


class CancelledError(Exception):
    """The person no longer wants the job."""


class Reporter:
    """Writes progress to the job's row, and raises once the job has been cancelled."""

    def __init__(self, project: Project, job: Job) -> None:
        self.project, self.job = project, job
        self.losses: list[float] = []
        self._stage_start = Progress("")
        self._started = self._written = 0.0

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.loss is not None:
            self.losses.append(round(progress.loss, 4))
        if progress.stage != self._stage_start.stage:
            self._stage_start, self._started = progress, now
        elif now < self._written + _REPORT_SECONDS and progress.done != progress.total:
            return
        self._written = now
        gained, remaining = progress.done - self._stage_start.done, progress.total - progress.done
        left = (now - self._started) * remaining / gained if gained > 0 else None
        with self.project.writing() as db:
            if not jobs.report(db, self.job.id, progress, left):
                raise CancelledError
            if progress.loss is not None:
                runs.set_losses(db, self.job.run_id, self.losses)


class JobRunner:
    """Keeps the newest model in memory from one job to the next."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._loaded: dict[int, Predictor] = {}

    def do(self, job: Job) -> None:
        report = Reporter(self.project, job)
        report(Progress("Starting"))
        with self.project.reading() as db:
            run = runs.get(db, job.run_id)
        device = hardware.describe_device(run.options.device)
        cache.write_note(self.project, "device", hardware.unused_gpu(run.options.device))
        with self.project.writing() as db:
            jobs.set_device(db, job.id, device)
        (self._adapt if job.kind is Kind.ADAPT else self._tag)(job, run, report)

    def _adapt(self, job: Job, run: Run, report: Reporter) -> None:
        self._loaded = {}
        tagger, summary = models.make(self.project, run, report)
        try:
            with self.project.reading() as db:
                check_set = check_sentences.labelled(db)
            report(Progress("Trying it on your check sentences"))
        except CancelledError:
            shutil.rmtree(self.project.model_folder(run.id))
            raise
        guesses = tagger.predict([sentence.word_texts for sentence in check_set])
        self._loaded = {run.id: Predictor(tagger)}
        with self.project.writing() as db:
            if jobs.end(db, job.id, JobState.DONE):
                runs.set_summary(db, run.id, summary)
                tried = zip(check_set, guesses, strict=True)
                predictions.add_guesses(db, run.id, tried, summary.type_ids)
                _hand_over(db, run)

    def _tag(self, job: Job, run: Run, report: Reporter) -> None:
        if run.id not in self._loaded:
            folder = self.project.model_folder(run.id)
            self._loaded = {
                run.id: Predictor(saved_models.load(folder, run.options.device, report))
            }
        done, size, position, reviewed = 0, _FIRST_CHUNK, 0, 0
        while True:
            upcoming = cache.read_note(self.project, "upcoming", [])
            # A write lock, so that text imported now is either seen here or gets a job of its own.
            with self.project.writing() as db:
                if reviewed != (last := labels.last_worked_on(db)):  # review goes on from there
                    position = reviewed = last
                chunk = predictions.waiting(db, run.id, upcoming, position, size)
                if not chunk:
                    jobs.end(db, job.id, JobState.DONE)
                    return
                total = done + predictions.count_waiting(db, run.id)
            report(Progress("Suggesting labels", done, total))
            started = time.monotonic()
            guesses = self._loaded[run.id].predict(sentence.word_texts for sentence in chunk)
            with self.project.writing() as db:
                if not jobs.is_running(db, job.id):  # another run may have been put in use
                    return
                read = zip(chunk, guesses, strict=True)
                predictions.add_guesses(db, run.id, read, run.trained_on.type_ids)
            done += len(chunk)
            if not (chunk[-1].reserved or chunk[-1].id in upcoming):
                position = chunk[-1].id
            if len(chunk) == size and time.monotonic() < started + _CHUNK_SECONDS:
                size = min(2 * size, chunk_size(run.options.device))


def _hand_over(db: Database, run: Run) -> None:
    """A new run takes over, unless it is a student, or the check set shows that it is worse."""
    is_offered = run.kind is RunKind.STUDENT
    worse = not is_offered and checking.is_worse(db, run.id)
    runs.mark_saved(db, run.id, set_aside=worse)
    if not (worse or is_offered):
        runs.use(db, run.id)
    if in_use := runs.current(db):  # an older one was stopped for this run, and goes on
        jobs.add(db, Kind.TAG, in_use.id)
