import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.intervals import Comparison, Interval
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.storage import check_sentences, runs, sentences, terms
from spanseed.storage.queues import Queue
from spanseed.workflows.annotation import boundaries, bulk, editor
from spanseed.workflows.live.training_data import TrainingSet
from spanseed.workflows.quality import advice, checking
from spanseed.workflows.training import adapting, run_history
from tests.helpers import add_file, add_types, exported, jsonl, mark, predict, shown, stored

COUNT = 160


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Zinc helps. " * COUNT)


def ids(project, **filters):
    return [c.sentence.id for c in editor.next_cards(project, Queue(**filters), 0, ())]


def labelled_check_set(project):
    checking.draw_more(project)
    numbers = ids(project, check_set=True)
    for number in numbers:
        mark(project, number, "[Zinc|Drug] helps.")
    return numbers


def zinc(project, number, score=0.9):
    return (*stored(project, number).words[0], 1, score)


def new_run(project):
    with project.writing() as db:
        run_id = runs.add(db, AdaptOptions(), runs.TrainingSummary((), 0, 0))
        runs.mark_saved(db, run_id, set_aside=False)
    return run_id


def test_check_sentences_get_no_suggestions_and_teach_nothing(project):
    with project.reading() as db:
        read_unlabelled = {sentence.id for sentence in sentences.unlabelled_sample(db, COUNT)}
    checking.draw_more(project)
    numbers = ids(project, check_set=True)
    assert len(numbers) == checking.SENTENCES_AT_A_TIME
    offered = {place.sentence_id for place in bulk.occurrences(project, ["zinc"], 1)}
    assert (read_unlabelled | offered | set(ids(project))).isdisjoint(numbers)

    predict(project, runs.LIVE, numbers[0], zinc(project, numbers[0]))
    card = editor.cards_of(project, numbers)[0].shown(Queue())
    assert (card.suggestions, card.confidence) == ((), None)

    labelled_check_set(project)
    with project.reading() as db:
        training_set = TrainingSet.read(db, 1000)
        assert list(sentences.for_training(db)) == terms.to_remember(db, training_set.names) == []
    assert training_set.examples == training_set.memory.counts == {}


def test_running_out_of_check_sentences_is_said(project):
    with pytest.raises(SpanseedError, match="No more sentences can be spared"):
        for _ in range(COUNT // checking.SENTENCES_AT_A_TIME):
            labelled_check_set(project)
    with project.reading() as db:
        assert check_sentences.size(db).labelled < COUNT / 3


@pytest.mark.parametrize(("misses", "worse"), [(0, False), (1, False), (15, True)])
def test_a_run_is_worse_only_beyond_chance(project, misses, worse):
    numbers, run = labelled_check_set(project), new_run(project)
    for place, number in enumerate(numbers):
        predict(project, runs.LIVE, number, *[zinc(project, number)] * (place != 20))
        predict(project, run, number, *[zinc(project, number)] * (place >= 2 * misses))
    with project.reading() as db:
        assert checking.is_worse(db, run) == worse


def test_an_earlier_run_can_be_restored_and_so_can_the_live_model(project, monkeypatch):
    monkeypatch.setattr(adapting.processes, "start_worker", lambda _: None)
    first, second = new_run(project), new_run(project)
    predict(project, runs.LIVE, 1)
    predict(project, first, 1, (0, 4, 1, 0.9))
    predict(project, second, 1, (5, 10, 1, 0.9))
    adapting.use_run(project, first)
    assert shown(project, 1) == "[Zinc|Drug?] helps."
    adapting.use_run(project, None)
    assert (shown(project, 1), stored(project, 1).confidence) == ("Zinc helps.", 1.0)


def test_export_keeps_the_suggestions_above_a_threshold(project):
    predict(project, runs.LIVE, 1, (0, 4, 1, 0.9), (5, 10, 1, 0.4))
    assert exported(project, "predicted", min_score=0.5) == ["[Zinc|Drug] helps."]


@pytest.mark.parametrize(
    ("gain", "verdict"),
    [
        ((0.1, 0.02, 0.2), "still helps"),
        ((0, -0.03, 0.03), "helps little"),
        ((-0.27, -0.4, -0.1), "Possible label errors"),
        ((-0.02, -0.04, -0.01), "helps little"),
        ((0.05, -0.1, 0.2), "not clear"),
    ],
)
def test_advice_claims_no_more_than_the_interval_allows(gain, verdict):
    assert verdict in advice.about_labelling(Interval(*gain), Interval(0.7, 0.6, 0.8))
    assert "little left" in advice.about_labelling(Interval(*gain), Interval(1, 0.95, 1))


def test_nothing_is_said_against_labelling_while_a_type_needs_examples():
    nothing, flat = Comparison([], []), Interval(0, -0.03, 0.03)
    assert "helps little" in advice.advise(nothing, flat, {"Drug": 9})[0]
    assert advice.advise(nothing, flat, {"Drug": 9, "Dose": 1}) == [
        "Dose needs examples: it has 1, and 5 are a start."
    ]


def test_sentences_labelled_in_bulk_are_not_drawn_for_the_check_set(project):
    bulk.apply(project, bulk.occurrences(project, ["zinc"], 1), accept=True, title=str, author="a")
    with pytest.raises(SpanseedError, match="No more sentences can be spared"):
        checking.draw_more(project)


def test_a_check_sentence_is_not_scored_while_training_has_its_copy(project):
    labelled_check_set(project)
    assert len(checking.Assessment.of(project).scorable) == checking.SENTENCES_AT_A_TIME
    add_file(project, "b.jsonl", jsonl("[ZINC|Drug] helps ."))
    assert checking.Assessment.of(project).scorable == []


def test_a_check_sentence_cannot_be_joined_to_one_that_trains(project):
    numbers = labelled_check_set(project)
    alone = next(n for n in numbers if n > 1 and n - 1 not in numbers)
    with pytest.raises(SpanseedError, match="only with another check sentence"):
        boundaries.join(project, alone, with_next=False)


def test_the_pages_agree_on_whose_suggestions_wait(project):
    run = new_run(project)
    with project.writing() as db:
        runs.use(db, run)
    predict(project, run, 1)
    for number in (2, 3):
        predict(project, runs.LIVE, number)
    assert run_history.authorship(project)[1:] == (1, 2, 0)
    assessment = checking.Assessment.of(project)
    assert (assessment.run, assessment.helper.id) == (None, run)
