import pytest

from spanseed.engine.records import Status
from spanseed.storage import bulk_actions, runs
from spanseed.workflows.annotation import bulk
from spanseed.workflows.training import adapting
from tests.helpers import add_file, add_types, exported, mark, predict, shown, stored

TEXTS = ["Zinc and zinc.", "Took zinc oxide.", "No zincite.", "The zinc roof.", "More zinc."]


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug", "Other")
    add_file(project, "a.txt", " ".join(TEXTS))


def apply(project, places, accept=True):
    return bulk.apply(project, places, accept=accept, title=str, author="tester")


def undo(project):
    with project.reading() as db:
        batch = bulk_actions.latest(db)
    return bulk.undo(project, batch.id, "tester")


def everything(project):
    return [shown(project, number) for number in range(1, 6)]


def test_it_labels_only_open_places_confirms_nothing_and_is_undone_in_one_step(project):
    mark(project, 2, "Took [zinc oxide|Other].", status=Status.DRAFT)
    mark(project, 4, "The zinc roof.")
    before = everything(project)
    places = bulk.occurrences(project, ["zinc"], 1)
    assert [(p.before, p.text, p.after) for p in places] == [
        ("", "Zinc", " and zinc."),
        ("Zinc and ", "zinc", "."),
        ("More ", "zinc", "."),
    ]
    assert apply(project, places[:2]) == 2
    assert everything(project) == ["[Zinc|Drug] and [zinc|Drug].", *before[1:]]
    assert exported(project) == ["The zinc roof."]
    assert undo(project) == 0
    assert everything(project) == before


def test_the_persons_own_work_wins_before_and_after(project):
    places = bulk.occurrences(project, ["zinc"], 1)
    mark(project, 4, "The zinc roof.")
    assert apply(project, places) == 4
    mark(project, 5, "More [zinc|Drug].")
    assert undo(project) == 1
    assert everything(project) == [*TEXTS[:4], "More [zinc|Drug]."]


def test_the_longest_term_of_a_list_wins(project):
    places = bulk.occurrences(project, ["zinc", "ZINC OXIDE", '"', "absent"], 1)
    assert [p.text for p in places if p.sentence_id == 2] == ["zinc oxide"]


def test_a_group_is_rejected_together_and_comes_back(project):
    predict(project, runs.LIVE, 1, (0, 4, 1, 0.9), (9, 13, 1, 0.7))
    predict(project, runs.LIVE, 2, (20, 24, 2, 0.5))
    largest, _ = bulk.frequent_suggestions(project, None, 5)
    assert (largest.size, largest.score) == (2, pytest.approx(0.8))
    assert apply(project, bulk.in_group(project, largest), accept=False) == 2
    assert everything(project)[:2] == ["Zinc and zinc.", "Took [zinc|Other?] oxide."]
    undo(project)
    assert shown(project, 1) == "[Zinc|Drug?] and [zinc|Drug?]."


def test_a_late_type_reaches_confirmed_sentences_and_leaves_them_unchecked(project):
    mark(project, 4, "The zinc roof.")
    (metal,) = add_types(project, "Metal")
    apply(project, bulk.occurrences(project, ["zinc"], metal))
    assert stored(project, 4).status is Status.CONFIRMED
    with project.reading() as db:
        (taught,) = adapting.current_task(db)[0].examples
    assert ([m.label for m in taught.mentions], taught.unchecked) == (["Metal"], {"Metal"})


def test_a_rejection_holds_for_its_own_type_alone(project):
    found = len(bulk.occurrences(project, ["zinc"], 1))
    apply(project, bulk.occurrences(project, ["zinc"], 2), accept=False)
    assert [len(bulk.occurrences(project, ["zinc"], n)) for n in (1, 2)] == [found, 0]
    undo(project)
    assert len(bulk.occurrences(project, ["zinc"], 2)) == found


@pytest.mark.parametrize(
    ("term", "written"),
    [("il-2", "IL-2"), ("Crohn's", "Crohn’s"), ("crohn’s", "Crohn's"), ("%", "%"), ("§", "§")],
)
def test_a_term_is_found_however_it_is_typed(project, term, written):
    add_file(project, "b.txt", f"See {written} here.")
    assert [found.text for found in bulk.occurrences(project, [term], 1)] == [written]
