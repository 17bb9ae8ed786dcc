import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.quality import Interval
from spanseed.storage import checks, runs, sentences, terms
from spanseed.storage.queues import Queue
from spanseed.storage.runs import RunOptions
from spanseed.ui import wire
from spanseed.workflows import adapting, advice, bulk, checking, labelling
from spanseed.workflows.live_lesson import LiveLesson
from tests.helpers import add_file, add_types, exported, mark, predict, shown, stored

COUNT = 160


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Zinc helps. " * COUNT)


def ids(project, **filters):
    return [c.sentence.id for c in labelling.next_cards(project, Queue(**filters), 0, ())]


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
        return runs.add(db, RunOptions(), runs.Lesson((), 0, 0))


def test_check_sentences_get_no_suggestions_and_teach_nothing(project):
    with project.reading() as db:
        read_unlabelled = {sentence.id for sentence in sentences.unlabelled_sample(db, COUNT)}
    checking.draw_more(project)
    numbers = ids(project, check_set=True)
    assert len(numbers) == checking.SENTENCES_AT_A_TIME
    offered = {place.sentence_id for place in bulk.occurrences(project, ["zinc"], 1)}
    assert (read_unlabelled | offered | set(ids(project))).isdisjoint(numbers)

    predict(project, runs.LIVE, numbers[0], zinc(project, numbers[0]))
    card = wire.from_card(labelling.cards_of(project, numbers)[0], Queue())
    assert (card["spans"], card["confidence"]) == ([], None)

    labelled_check_set(project)
    with project.reading() as db:
        lesson = LiveLesson.read(db, 1000)
        assert list(sentences.for_training(db)) == terms.to_remember(db, lesson.names) == []
    assert lesson.examples == lesson.memory.counts == {}


def test_running_out_of_check_sentences_is_said(project):
    with pytest.raises(SpanseedError, match="No more sentences can be spared"):
        for _ in range(COUNT // checking.SENTENCES_AT_A_TIME):
            labelled_check_set(project)
    with project.reading() as db:
        assert checks.size(db).labelled < COUNT / 3


@pytest.mark.parametrize(("misses", "worse"), [(0, False), (1, False), (15, True)])
def test_a_run_is_worse_only_beyond_chance(project, misses, worse):
    numbers, run = labelled_check_set(project), new_run(project)
    for place, number in enumerate(numbers):
        predict(project, runs.LIVE, number, *[zinc(project, number)] * (place != 20))
        predict(project, run, number, *[zinc(project, number)] * (place >= 2 * misses))
    with project.reading() as db:
        assert checking.is_worse(db, run) == worse


def test_an_earlier_run_can_be_restored_and_so_can_the_live_model(project, monkeypatch):
    monkeypatch.setattr(adapting.supervising, "start_worker", lambda _: None)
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
        ((-0.27, -0.4, -0.1), "possible slips"),
        ((0.05, -0.1, 0.2), "not clear"),
    ],
)
def test_advice_claims_no_more_than_the_interval_allows(gain, verdict):
    assert verdict in advice.about_labelling(Interval(*gain), Interval(0.7, 0.6, 0.8))
    assert "little left" in advice.about_labelling(Interval(*gain), Interval(1, 0.95, 1))
