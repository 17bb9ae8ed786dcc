import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import predictions, runs
from spanseed.storage.runs import TrainingSummary
from spanseed.workflows.projects import catalog, cleanup
from spanseed.workflows.training import adapting
from tests.helpers import add_file, add_types, predict, rows, shown


def add_run(project):
    with project.writing() as db:
        run_id = runs.add(db, AdaptOptions(), TrainingSummary((), 0, 0))
        runs.mark_saved(db, run_id, set_aside=False)
        runs.use(db, run_id)
    project.model_folder(run_id).mkdir(parents=True)
    (project.model_folder(run_id) / "weights").write_bytes(bytes(1000))
    return run_id


def test_clearing_keeps_all_that_is_still_of_use(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Zinc helps. Iron helps.")
    add_file(project, "check.txt", "Salt helps.", reserved=True)
    old, origin, new = (add_run(project) for _ in range(3))
    for run_id, sentence_ids in ((old, [1, 2, 3]), (new, [2, 3])):
        for sentence_id in sentence_ids:
            predict(project, run_id, sentence_id, *[(0, 4, 1, 0.9)] * (sentence_id == 1))
    with project.writing() as db:
        runs.choose_options(db, AdaptOptions(start_from=project.model_folder(origin)))
    assert cleanup.disk_use(project).models == 3000

    cleanup.clear_old_runs(project)
    assert (cleanup.disk_use(project).models, cleanup.old_runs(project)) == (2000, [])
    assert rows(project, f"SELECT sentence_id FROM predictions WHERE run_id = {old}") == [
        (1,),
        (3,),
    ]
    assert shown(project, 1) == "[Zinc|Drug?] helps."


def test_tagging_starts_with_what_the_reviewer_sees_next(project):
    add_file(project, "a.txt", "One. Two. Three. Four.")
    add_file(project, "check.txt", "Five.", reserved=True)
    run_id, order = add_run(project), []
    for _ in range(5):
        with project.reading() as db:
            (sentence,) = predictions.waiting(db, run_id, first=[2], start=3, limit=1)
        predict(project, run_id, sentence.id)
        order.append(sentence.id)
    assert order == [2, 5, 3, 4, 1]


def test_predictions_from_a_file_give_way_only_to_a_later_run_and_come_back(project):
    earlier = add_run(project)
    span = '{"start": 0, "end": 4, "label": "Drug", "score": 0.5}'
    add_file(project, "a.jsonl", f'{{"text": "Zinc helps.", "spans": [{span}]}}')
    later = add_run(project)
    with project.reading() as db:
        assert [predictions.count_waiting(db, run_id) for run_id in (earlier, later)] == [0, 1]
        assert predictions.waiting(db, earlier, first=[1], start=0, limit=9) == []
    predict(project, later, 1)
    assert shown(project, 1) == "Zinc helps."
    with project.writing() as db:
        predictions.restore(db, earlier)
    assert shown(project, 1) == "[Zinc|Drug?] helps."


def test_a_model_that_another_project_starts_from_is_not_cleared(project):
    origin, _ = add_run(project), add_run(project)
    assert [run.id for run in cleanup.old_runs(project)] == [origin]
    options = AdaptOptions(start_from=project.model_folder(origin))
    adapting.choose_options(catalog.create_project("Another"), options)
    assert cleanup.old_runs(project) == []


def test_a_run_that_another_tab_has_cleared_cannot_be_switched_to(project):
    old, new = add_run(project), add_run(project)
    cleanup.clear_old_runs(project)
    with pytest.raises(SpanseedError, match="has been cleared"):
        adapting.use_run(project, old)
    with project.reading() as db:
        assert runs.current(db).id == new
