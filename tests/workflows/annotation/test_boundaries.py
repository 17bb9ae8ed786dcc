import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Status
from spanseed.storage import runs
from spanseed.storage.queues import Queue
from spanseed.workflows.annotation import boundaries, editor, history
from spanseed.workflows.team.actor import Actor
from tests.helpers import add_file, add_types, exported, mark, predict, shown, stored


@pytest.fixture(autouse=True)
def texts(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Took folic acid. Then zinc. Slept.")
    add_file(project, "b.txt", "Another document.")
    mark(project, 1, "Took [folic acid|Drug].")


def test_joining_keeps_labels_but_a_confirmed_half_does_not_vouch_for_the_other(project):
    gone, (joined,), unconfirmed = boundaries.join(project, 2, with_next=False)
    assert (gone, unconfirmed) == ([1, 2], True)
    assert shown(project, joined) == "Took [folic acid|Drug]. Then zinc."
    assert stored(project, joined).status is Status.DRAFT
    found = editor.next_cards(project, Queue(search="zinc"), None, ())
    assert [(card.sentence.id, card.after.text) for card in found] == [(joined, "Slept.")]


def test_splitting_and_joining_again_changes_no_export(project):
    mark(project, 2, "Then [zinc|Drug].")
    before = exported(project)
    left, right = boundaries.split(project, 1, 1).made
    assert [shown(project, left), shown(project, right)] == ["Took", "[folic acid|Drug]."]
    boundaries.join(project, left, with_next=True)
    assert exported(project) == before


def test_suggestions_come_along(project):
    predict(project, runs.LIVE, 2, (22, 26, 1, 0.9))
    _, right = boundaries.split(project, 2, 1).made
    assert shown(project, right) == "[zinc|Drug?]."


def test_what_cannot_be_done_says_why(project):
    with pytest.raises(SpanseedError, match="cut a label"):
        boundaries.split(project, 1, 2)
    with pytest.raises(SpanseedError, match="one document"):
        boundaries.join(project, 3, with_next=True)
    boundaries.split(project, 2, 1)
    with pytest.raises(SpanseedError, match="elsewhere"):
        boundaries.split(project, 2, 1)


def test_a_join_is_undone_with_the_confirmation_unless_labels_have_changed(project):
    boundaries.undo(project, *boundaries.join(project, 1, with_next=True)[:2])
    assert exported(project) == ["Took [folic acid|Drug]."]
    gone, made, _ = boundaries.join(project, 1, with_next=True)
    mark(project, *made, "Took [folic acid|Drug]. Then [zinc|Drug].")
    with pytest.raises(SpanseedError, match="labels have changed"):
        boundaries.undo(project, gone, made)
    assert exported(project) == ["Took [folic acid|Drug]. Then [zinc|Drug]."]


def test_a_version_from_before_a_join_speaks_only_of_its_own_half(project):
    mark(project, 2, "Then [zinc|Drug].")
    (joined,) = boundaries.join(project, 1, with_next=True).made
    mark(project, joined, "Took folic acid. Then [zinc|Drug].")
    sentence, versions = history.versions(project, joined)
    assert sentence.slice(*versions[-1].extent) == "Took folic acid."
    history.restore(project, joined, versions[-1], Actor("tester"))
    assert shown(project, joined) == "Took [folic acid|Drug]. Then [zinc|Drug]."
