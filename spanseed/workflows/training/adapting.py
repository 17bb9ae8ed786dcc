"""Asking for model work, and knowing whether a model is out of date."""

from dataclasses import dataclass, replace

from spanseed.engine import methods
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.checkpoint import read_manifest
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.models.settings import NO_START
from spanseed.engine.records import EntityType
from spanseed.storage import jobs, labels, predictions, runs, sentences, types
from spanseed.storage.jobs import Job, JobState, Kind
from spanseed.storage.project import Database, Project
from spanseed.storage.runs import Run, RunKind, TrainedType, TrainingSummary
from spanseed.workflows import processes

_SENTENCES_WORTH_A_RUN = 10


@dataclass(frozen=True)
class Changes:
    """What has happened since a run was adapted."""

    sentences: int
    added: list[str]
    removed: list[str]
    redescribed: list[str]

    def __bool__(self) -> bool:
        return self.sentences > 0 or self.worth_a_run

    @property
    def worth_a_run(self) -> bool:
        types_differ = bool(self.added or self.removed or self.redescribed)
        return types_differ or self.sentences >= _SENTENCES_WORTH_A_RUN


def current_task(db: Database) -> tuple[Task, TrainingSummary]:
    stored, names = types.all_types(db), types.names_by_id(db)
    task = Task(
        [EntityType(entity_type.name, entity_type.description) for entity_type in stored],
        [sentence.example(names) for sentence in sentences.for_training(db)],
    )
    counts = task.mention_counts()
    taught = tuple(TrainedType(t.id, t.name, t.description, counts[t.name]) for t in stored)
    return task, TrainingSummary(taught, len(task.examples), labels.last_revision(db))


def changes_since(db: Database, summary: TrainingSummary) -> Changes:
    now = {entity_type.id: entity_type for entity_type in types.all_types(db)}
    then = {taught.id: taught for taught in summary.types}
    fresh = labels.confirmed_since(db, summary.last_revision)
    unchanged = sentences.tally(db).teaching - fresh
    return Changes(
        max(fresh, summary.sentences - unchanged),
        added=[t.name for t in now.values() if t.id not in then],
        removed=[t.name for t in then.values() if t.id not in now],
        redescribed=[
            t.name for t in now.values() if t.id in then and t.description != then[t.id].description
        ],
    )


def demonstration(project: Project, run: Run) -> str:
    try:
        return read_manifest(project.model_folder(run.id)).demonstration
    except SpanseedError:  # a job that needs the model will say what is wrong with it
        return ""


def chosen_options(project: Project) -> AdaptOptions:
    with project.reading() as db:
        return runs.chosen_options(db)


def choose_options(project: Project, options: AdaptOptions) -> None:
    with project.writing() as db:
        runs.choose_options(db, options)


def needs_labels(options: AdaptOptions) -> bool:
    """Whether a run with these options could make nothing of descriptions alone."""
    try:
        return methods.start_of(options) == NO_START
    except SpanseedError:  # starting the run will say what is wrong with them
        return False


def start(project: Project, options: AdaptOptions) -> None:
    """Adapt a new model. An older one stops tagging, since its suggestions are soon replaced."""
    if options.start_from:
        read_manifest(options.start_from)
        options = replace(options, encoder=None)  # the earlier model brings its own
    with project.reading() as db:
        task, summary = current_task(db)
    if not task.mention_counts() and needs_labels(options):
        raise SpanseedError(methods.NEEDS_LABELS)
    _ask_for(project, options, summary, RunKind.ADAPTED)


def distil(project: Project, teacher: Run) -> None:
    """Have the run's model teach a student, which is not put in use until the person says so."""
    options = AdaptOptions(seed=teacher.options.seed, device=teacher.options.device)
    _ask_for(project, options, teacher.trained_on, RunKind.STUDENT, teacher.id)


def bring_in(project: Project, name: str) -> None:
    """Pre-label with an existing model, given by its folder or its name at Hugging Face."""
    if not (name := name.strip(" \"'")):
        raise SpanseedError("Give the model’s folder, or its name at Hugging Face.")
    options = AdaptOptions(encoder=name, device=chosen_options(project).device)
    _ask_for(project, options, TrainingSummary((), 0, 0), RunKind.EXISTING)


def _ask_for(
    project: Project,
    options: AdaptOptions,
    summary: TrainingSummary,
    kind: RunKind,
    teacher_id: int | None = None,
) -> None:
    processes.check_worker(project)
    with project.writing() as db:
        for job in jobs.active(db):
            if job.kind is Kind.ADAPT:
                raise SpanseedError("The model is already being adapted.")
            jobs.end(db, job.id, JobState.CANCELLED)
        jobs.add(db, Kind.ADAPT, runs.add(db, options, summary, kind, teacher_id))
    processes.start_worker(project)


def tag_the_rest(project: Project) -> None:
    """Have the current model, if there is one, read the sentences that it has not read yet."""
    processes.check_worker(project)
    with project.writing() as db:
        run = runs.current(db)
        if run is None or jobs.active(db) or not predictions.count_waiting(db, run.id):
            return
        jobs.add(db, Kind.TAG, run.id)
    processes.start_worker(project)


def use_run(project: Project, run_id: int | None) -> None:
    """Go back to a run's suggestions, or with None, to the live model's alone."""
    with project.writing() as db:
        if run_id and not runs.get(db, run_id).has_model:
            raise SpanseedError(f"Run {run_id} has been cleared, so it cannot be used any more.")
        for job in jobs.active(db):
            if job.kind is Kind.TAG:
                jobs.end(db, job.id, JobState.CANCELLED)
        runs.use(db, run_id)
        predictions.restore(db, run_id)
    tag_the_rest(project)


def retry(project: Project, job: Job, options: AdaptOptions | None = None) -> None:
    """Adapting is tried with these options, or else the chosen ones: a change may be the cure."""
    run = run_of(project, job.run_id)
    if job.kind is Kind.TAG:
        tag_the_rest(project)
    elif run.kind is not RunKind.ADAPTED:
        _ask_for(project, run.options, run.trained_on, run.kind, run.teacher_id)
    else:
        start(project, options or chosen_options(project))


def run_of(project: Project, run_id: int) -> Run:
    with project.reading() as db:
        return runs.get(db, run_id)


def cancel(project: Project) -> None:
    with project.writing() as db:
        for job in jobs.active(db):
            jobs.end(db, job.id, JobState.CANCELLED)


def latest_job(project: Project) -> Job | None:
    processes.check_worker(project)
    with project.reading() as db:
        return jobs.latest(db)
