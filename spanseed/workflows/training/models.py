"""Making a run's model, in each of the three ways. Each saves it in the run's folder."""

import time
from dataclasses import replace

from spanseed.engine import methods, saved_models
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import typed_path
from spanseed.engine.models.interfaces import Tagger, Task
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example
from spanseed.storage import labels, runs, sentences, settings, terms, types
from spanseed.storage.project import Project
from spanseed.storage.runs import Run, RunKind, TrainedType, TrainingSummary
from spanseed.workflows.training.adapting import current_task

_UNLABELLED_SENTENCES = 2000
_TIMED_SENTENCES = 200


def make(project: Project, run: Run, report: OnProgress) -> tuple[Tagger, TrainingSummary]:
    ways = {RunKind.ADAPTED: _adapt, RunKind.STUDENT: _distil, RunKind.EXISTING: _bring_in}
    return ways[run.kind](project, run, report)


def _adapt(project: Project, run: Run, report: OnProgress) -> tuple[Tagger, TrainingSummary]:
    with project.reading() as db:  # labels may have come since the button was pressed
        task, summary = current_task(db)
        unlabelled = sentences.unlabelled_sample(db, _UNLABELLED_SENTENCES)
        remembered = terms.to_remember(db, types.names_by_id(db))
        options = replace(run.options, nested=settings.is_nested(db))
    task = replace(task, unlabelled=[s.word_texts for s in unlabelled], terms=remembered)
    tagger = methods.adapt(task, options, report)
    report(Progress("Saving the model"))
    tagger.save(project.model_folder(run.id))
    return tagger, summary


def _distil(project: Project, run: Run, report: OnProgress) -> tuple[Tagger, TrainingSummary]:
    from spanseed.engine.distillation import distilling  # it brings in torch

    source, device = project.model_folder(run.teacher_id or 0), run.options.device
    teacher = distilling.Teacher.of(saved_models.load(source, device, report), source)
    task, summary = _student_task(project, run, teacher.tagger, distilling.sentences_wanted(device))
    with staged(project.model_folder(run.id)) as draft:
        distilling.distil(teacher, task, draft, run.options, report)
    student = saved_models.load(project.model_folder(run.id), device, report)
    report(Progress("Timing both models"))
    sample = [*task.unlabelled, *(example.words for example in task.examples)][:_TIMED_SENTENCES]
    for run_id, tagger in ((run.id, student), (run.teacher_id or 0, teacher.tagger)):
        started = time.perf_counter()
        tagger.predict(sample)
        speed = len(sample) / (time.perf_counter() - started)
        with project.writing() as db:
            runs.set_speed(db, run_id, speed)
    return student, summary


def _student_task(
    project: Project, run: Run, teacher: Tagger, most: int
) -> tuple[Task, TrainingSummary]:
    """Today's labels, under the names that the teacher knows. A draft's labels count too."""
    with project.reading() as db:
        names = types.names_by_id(db) | {t.id: t.name for t in run.trained_on.types}
        known = frozenset(entity_type.name for entity_type in teacher.types)
        confirmed = [sentence.example(names) for sentence in sentences.for_training(db, most)]
        others = sentences.unlabelled_sample(db, most)
        remembered = [t for t in terms.to_remember(db, names) if t.label in (None, *known)]
        summary = replace(
            run.trained_on, sentences=len(confirmed), last_revision=labels.last_revision(db)
        )
    drafts = [replace(s.example(names), unchecked=known) for s in others if s.labels]
    examples = [
        Example(e.words, tuple(m for m in e.mentions if m.label in known), e.unchecked & known)
        for e in [*confirmed, *drafts]
    ]
    unlabelled = [sentence.word_texts for sentence in others if not sentence.labels]
    return Task(teacher.types, examples, unlabelled, remembered), summary


def _bring_in(project: Project, run: Run, report: OnProgress) -> tuple[Tagger, TrainingSummary]:
    """Its types are filed as an import's are: under a type of that name, or else a new one."""
    source = saved_models.find(typed_path(run.options.encoder or ""), report)
    tagger = saved_models.load(source, run.options.device, report)
    tagger.save(project.model_folder(run.id))
    with project.writing() as db:
        own = (TrainedType(types.id_for(db, t.name), t.name, "", 0) for t in tagger.types)
        return tagger, TrainingSummary(tuple(own), 0, labels.last_revision(db))
