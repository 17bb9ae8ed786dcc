from dataclasses import replace

import pytest

from spanseed.engine.records import Status
from spanseed.storage import predictions, runs, types
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Label
from spanseed.workflows.annotation import editor
from spanseed.workflows.team.actor import Actor
from spanseed.workflows.training import adapting
from tests.helpers import add_file, add_types, decide, decision, jsonl, predict, rows, stored


@pytest.fixture(autouse=True)
def five_sentences(project):
    add_types(project, "A", "B")
    add_file(project, "a.txt", "One a. Two b. Tri c. For d. Fiv e.")  # seven characters each


def queued(project, after=None, held=(), **filters):
    cards = editor.next_cards(project, Queue(**filters), after, held)
    return [card.sentence.id for card in cards]


def test_sending_again_neither_doubles_nor_reorders(project):
    first, second = decision(1, (0, 3, 1)), decision(1, (0, 3, 2))
    for batch in ([first], [first, second], [first]):
        editor.save(project, batch, Actor("tester"))
    assert stored(project, 1).labels == (Label(0, 3, 2),)
    assert rows(project, "SELECT count(*) FROM revisions") == [(2,)]


@pytest.mark.parametrize(
    "bad",
    [
        decision(99),
        decision(1, (1, 3, 1)),
        decision(1, (7, 10, 1)),
        decision(1, (4, 3, 1)),
        decision(1, (0, 5, 1), (4, 5, 2)),
        decision(1, (0, 3, 99)),
    ],
)
def test_a_bad_decision_does_not_hold_up_the_rest(project, bad):
    assert editor.save(project, [bad, decision(2)], Actor("tester")).refused == [bad]
    assert rows(project, "SELECT sentence_id FROM revisions") == [(2,)]


def test_the_queue_resumes_where_the_person_stopped_and_goes_round(project):
    decide(project, 2, status=Status.SKIPPED)
    decide(project, 3)
    assert queued(project) == [4, 5, 1]
    assert queued(project, after=4, held=[4]) == [5, 1]
    assert queued(project, statuses=[Status.SKIPPED]) == [2]
    back = editor.earlier_cards(project, Queue(), before=4, held=[])
    assert [card.sentence.id for card in back] == [1, 2, 3]
    assert (back[1].before.text, back[1].after.text) == ("One a.", "Tri c.")


def test_review_filters(project):
    with project.writing() as db:
        run = runs.add_imported(db)
        for number, spans, confidence in [
            (1, [Label(0, 3, 1, 0.9)], 0.9),
            (2, [Label(7, 10, 2, 0.4)], 0.4),
            (3, [], 0.7),
            (99, [], 0.7),
        ]:
            predictions.add(db, run, number, spans, confidence=confidence, uncertainty=None)
    assert queued(project, predicted=True) == [1, 2, 3]
    assert queued(project, predicted=True, type_ids=[2]) == [2]
    assert queued(project, predicted=True, confidence=(0.5, 0.8)) == [3]
    decide(project, 2, (7, 10, 1))
    confirmed = {"predicted": True, "statuses": [Status.CONFIRMED]}
    assert queued(project, type_ids=[1], **confirmed) == [2]
    assert queued(project, type_ids=[2], **confirmed) == []


def test_what_has_changed_since_a_run(project):
    decide(project, 1, (0, 3, 1))
    with project.reading() as db:
        _, summary = adapting.current_task(db)
    decide(project, 2, (7, 10, 1), status=Status.DRAFT)
    with project.reading() as db:
        assert not adapting.changes_since(db, summary)
    decide(project, 3)
    with project.writing() as db:
        types.update(db, replace(types.all_types(db)[0], description="New."))
        types.delete(db, 2)
        types.add(db, "C")
        assert adapting.changes_since(db, summary) == adapting.Changes(1, ["C"], ["B"], ["A"])


def test_an_undone_confirmation_is_a_change(project):
    confirmed = decision(1, (0, 3, 1))
    editor.save(project, [confirmed], Actor("tester"))
    with project.reading() as db:
        _, summary = adapting.current_task(db)
    undo = replace(decision(1, status=Status.DRAFT), follows=confirmed.id)
    assert editor.save(project, [undo], Actor("tester")) == ([], [])
    with project.reading() as db:
        assert adapting.changes_since(db, summary).sentences == 1


def test_a_skip_from_a_stale_tab_does_not_undo_a_confirmation(project):
    decide(project, 1, (0, 3, 1))
    stale = decision(1, status=Status.SKIPPED)
    assert editor.save(project, [stale], Actor("tester")).conflicted == [1]
    assert stored(project, 1).labels == (Label(0, 3, 1),)


def test_sentences_confirmed_before_a_type_are_unchecked_for_it_until_accepted_again(project):
    for number, start in ((1, 0), (2, 7)):
        decide(project, number, (start, start + 3, 1))
    add_types(project, "Later")
    decide(project, 2, (7, 10, 1))
    add_file(project, "b.jsonl", jsonl("[x|A] y", "[x|Imported] y"))
    with project.reading() as db:
        task, _ = adapting.current_task(db)
    unchecked = [example.unchecked for example in task.examples]
    assert unchecked == [{"Later", "Imported"}, {"Imported"}, set(), set()]


def test_a_suggestion_that_would_likely_cost_work_is_not_shown(project):
    first, *_, last = stored(project, 1).words
    predict(project, runs.LIVE, 1, (*first, 1, 0.9), (*last, 1, 0.1))
    (card,) = editor.cards_of(project, [1])
    assert [suggestion.score for suggestion in card.shown(Queue()).suggestions] == [0.9]
