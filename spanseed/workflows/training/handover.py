"""Handing a model over: with its own figures on the check set, and beside its student."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from spanseed.engine import model_card
from spanseed.engine.classifier.folder import CARD
from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.intervals import Comparison
from spanseed.engine.models.checkpoint import files_in
from spanseed.storage import runs
from spanseed.storage.project import Project
from spanseed.storage.runs import Run
from spanseed.workflows.quality import checking


@dataclass(frozen=True)
class Offer:
    """A student beside its teacher, on the check sentences that both have read."""

    student: Run
    student_check: Comparison
    teacher: Run
    teacher_check: Comparison


def saved_runs(project: Project) -> tuple[list[Run], Run | None]:
    """Those that have a model, newest first, and the one in use."""
    with project.reading() as db:
        return [run for run in runs.all_runs(db) if run.has_model], runs.current(db)


def checked(project: Project, run: Run) -> Comparison:
    """Of the run's model alone, and not of the live model that it helps."""
    with project.reading() as db:
        return checking.compare(db, run.id)[1][0]


def offer(project: Project, run: Run) -> Offer | None:
    """For a student, or for a run that has taught one."""
    with project.reading() as db:
        pupils = (one for one in runs.all_runs(db) if one.teacher_id == run.id and one.has_model)
        student = run if run.teacher_id else next(pupils, None)
        if not student or not student.teacher_id:
            return None
        _, (own, taught_by) = checking.compare(db, student.id, student.teacher_id)
        return Offer(student, own, runs.get(db, student.teacher_id), taught_by)


def file_name(project: Project, run: Run) -> str:
    return f"{project.folder.name}-model-{run.id}.zip"


def size_of(project: Project, run: Run) -> int:
    """About the bytes of its ZIP, which is not compressed."""
    folder = project.model_folder(run.id)
    with suppress(FileNotFoundError):  # it has just been cleared
        return sum((folder / name).stat().st_size for name in files_in(folder))
    return 0


def packed(project: Project, run: Run) -> bytes:
    """A ZIP of the model's folder, with a model card as of now."""
    folder, pair = project.model_folder(run.id), run.teacher_id and offer(project, run)
    if not folder.is_dir():
        raise SpanseedError(f"Run {run.id} has been cleared, so it cannot be downloaded.")
    evidence = model_card.Evidence(
        made=date.fromtimestamp(run.created_at),
        check_set=pair.student_check if pair else checked(project, run),
        teacher=pair.teacher_check if pair else None,
        min_score=checking.threshold(project),
    )
    with TemporaryDirectory() as scratch:
        path = Path(scratch, file_name(project, run))
        with ZipFile(path, "w", strict_timestamps=False) as archive:
            for name in set(files_in(folder)) - {CARD}:
                archive.write(folder / name, f"{path.stem}/{name}")
            archive.writestr(f"{path.stem}/{CARD}", model_card.text_of(folder, evidence))
        return path.read_bytes()
