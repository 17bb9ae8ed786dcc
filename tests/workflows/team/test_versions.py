"""Several people on one sentence: blindness, disputes, adjudication and dealing."""

import time
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Status
from spanseed.storage import leases, runs
from spanseed.storage.documents import DocumentFilter
from spanseed.storage.project import Project
from spanseed.storage.queues import ANY_STATUS, Queue
from spanseed.storage.sentences import Label, Origin
from spanseed.storage.team import Role
from spanseed.storage.texts import Scope
from spanseed.workflows.annotation import boundaries, bulk, doubts, editor, guidelines, history
from spanseed.workflows.projects import entity_types
from spanseed.workflows.team import agreement, dataset_card
from spanseed.workflows.team.actor import ALONE, NotAllowedError
from spanseed.workflows.team.agreement import AgreementReport, Sharing
from spanseed.workflows.training import adapting
from spanseed.workflows.transfer import exporting
from spanseed.workflows.transfer.exporting import Choice
from tests.helpers import (
    add_file,
    add_types,
    colleague,
    decide_as,
    decision,
    exported,
    predict,
    stored,
)

ZINC, ZINC_AS_METAL, BOTH_WORDS = (0, 4, 1), (0, 4, 2), (0, 10, 1)


def fill(project):
    add_types(project, "Drug", "Metal")
    add_file(project, "a.txt", "Zinc helps. " * 12)
    return (
        colleague(project, "Ann"),
        colleague(project, "Bo"),
        colleague(project, "Cy", Role.REVIEWER),
    )


@pytest.fixture
def people(project):
    return fill(project)


def seen(project, actor, number=1, **options):
    return editor.cards_of(project, [number], actor, **options)[0]


def dealt(project, actor, held=()):
    return [card.sentence.id for card in editor.next_cards(project, Queue(), 0, held, actor=actor)]


def test_a_dispute_teaches_nothing_until_it_is_adjudicated(project, people):
    ann, bo, cy = people
    decide_as(project, ann, 1, ZINC)
    decide_as(project, bo, 1, ZINC_AS_METAL)
    with project.reading() as db:
        assert adapting.current_task(db)[0].examples == []
    assert exported(project) == []
    assert [name for name, _ in seen(project, cy, settled=True).versions] == ["Ann", "Bo"]

    decide_as(project, cy, 1, BOTH_WORDS, settles=True)
    assert exported(project) == ["[Zinc helps|Drug]."]
    assert [exported(project, by=name) for name in ("ann", "Bo", "Cy")] == [
        ["[Zinc|Drug] helps."],
        ["[Zinc|Metal] helps."],
        [],
    ]
    assert AgreementReport.of(project).overall().f1.value == 0
    decide_as(project, bo, 1)  # after the adjudication, and unlike it
    assert stored(project, 1).status is Status.DISPUTED
    assert [v[0] for v in seen(project, cy, settled=True).versions] == ["Ann", "Adjudicated", "Bo"]


def test_agreement_on_one_file(project, people):
    add_file(project, "b.txt", "Iron helps.")
    for actor, label in zip(people, (ZINC, ZINC_AS_METAL), strict=False):
        decide_as(project, actor, 1, label)
        decide_as(project, actor, 13, ZINC)
    filters = [DocumentFilter(source_ids=ids) for ids in [(), (1,), (2,)]]
    assert [AgreementReport.of(project, f).overall().f1.value for f in filters] == [0.5, 0, 1]


def test_merging_the_types_in_dispute_settles_it(project, people):
    decide_as(project, people[0], 1, ZINC)
    decide_as(project, people[1], 1, ZINC_AS_METAL)
    entity_types.merge(project, 2, into=1)
    assert exported(project) == ["[Zinc|Drug] helps."]


def test_the_second_person_sees_no_trace_of_the_first(project, people):
    ann, bo, _ = people
    predict(project, runs.LIVE, 1, (0, 4, 2, 0.9))
    decide_as(project, ann, 1, BOTH_WORDS)
    doubts.flag(project, 1, None, "Is it a drug?", ann)
    card = seen(project, bo)
    assert (card.sentence.status, card.sentence.revision, card.sentence.labels) == (
        Status.UNSEEN,
        None,
        (),
    )
    assert (card.sentence.suggestions, card.flags, card.versions) == (
        (Label(0, 4, 2, 0.9),),
        [],
        [],
    )
    assert seen(project, bo, 2).sentence.suggestions == ()
    assert history.versions(project, 1, bo)[1] == []
    assert editor.next_cards(project, Queue(statuses=ANY_STATUS), 0, (), actor=bo) == []
    with pytest.raises(NotAllowedError):
        seen(project, bo, settled=True)
    agreement.set_sharing(project, Sharing(1, unassisted=True), ALONE)
    assert seen(project, bo).sentence.suggestions == ()


def test_an_annotator_cannot_adjudicate(project, people):
    ann, bo, _ = people
    decide_as(project, ann, 1, ZINC)
    editor.save(project, [replace(decision(1), settles=True)], bo)
    assert stored(project, 1).status is Status.DISPUTED


def test_nobody_else_gets_a_sentence_until_it_is_left_open(project, people, monkeypatch):
    ann, bo, cy = people
    assert (dealt(project, ann), dealt(project, bo)) == ([1, 2, 3, 4, 5], [6, 7, 8, 9, 10])
    assert (dealt(project, ann), dealt(project, cy)) == ([1, 2, 3, 4, 5], [11, 12])
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + leases.LEASE_SECONDS - 60)
    decide_as(project, ann, 1)
    monkeypatch.setattr(time, "time", lambda: now + leases.LEASE_SECONDS + 60)
    assert dealt(project, cy, [11, 12]) == [6, 7, 8, 9, 10]


def test_a_doubled_sentence_goes_to_exactly_two(project, people):
    ann, bo, cy = people
    decide_as(project, ann, 7, (72, 76, 1))
    agreement.set_sharing(project, Sharing(1, unassisted=False), ALONE)
    assert dealt(project, ann) == [1, 2, 3, 4, 5]
    assert dealt(project, bo) == [7, 1, 2, 3, 4]
    assert dealt(project, cy) == [5, 6, 8, 9, 10]


def test_joining_keeps_each_persons_labels(project, people):
    ann, bo, _ = people
    decide_as(project, ann, 1, ZINC)
    decide_as(project, ann, 2)
    decide_as(project, bo, 2, (12, 16, 2), status=Status.DRAFT)
    recut = boundaries.join(project, 1, with_next=True)
    own = [seen(project, actor, recut.made[0]).sentence for actor in (ann, bo)]
    assert [(s.status, s.labels) for s in own] == [
        ("confirmed", (Label(*ZINC),)),
        ("draft", (Label(12, 16, 2),)),
    ]
    boundaries.undo(project, recut.gone, recut.made)
    decide_as(project, bo, 2, (12, 16, 2))
    with pytest.raises(SpanseedError, match="Adjudicate it first"):
        boundaries.join(project, 1, with_next=True)


@pytest.mark.parametrize("adjudicated", [False, True])
def test_joining_keeps_what_was_settled(project, people, adjudicated):
    ann, bo, cy = people
    decide_as(project, ann, 1, BOTH_WORDS if adjudicated else ZINC)
    decide_as(project, ann if adjudicated else bo, 2, (12, 16, 2))
    if adjudicated:
        decide_as(project, cy, 1, ZINC, settles=True)
    recut = boundaries.join(project, 1, with_next=True)
    assert exported(project) == ["[Zinc|Drug] helps. [Zinc|Metal] helps."]
    boundaries.undo(project, recut.gone, recut.made)
    assert exported(project) == ["[Zinc|Drug] helps. [Zinc|Metal] helps."]


def test_a_bulk_label_reaches_every_draft_and_shows_nobodys(project, people):
    ann, bo, _ = people
    decide_as(project, ann, 1, (5, 10, 2), status=Status.DRAFT)
    bulk.apply(project, bulk.occurrences(project, ["zinc"], 1), accept=True, title=str, author="")
    assert seen(project, ann).sentence.labels == (Label(*ZINC), Label(5, 10, 2))
    assert seen(project, bo).sentence.labels == (Label(*ZINC),)
    bulk.undo(project, bulk.latest(project).id, "")
    assert [len(seen(project, actor).sentence.labels) for actor in (ann, bo)] == [1, 0]


def test_a_skipped_sentence_goes_to_somebody_else(project, people):
    decide_as(project, people[0], 1, status=Status.SKIPPED)
    assert (1 in dealt(project, people[0]), 1 in dealt(project, people[1])) == (False, True)


def test_a_document_stays_hers_while_she_works_in_it(project, people, monkeypatch):
    add_file(project, "b.txt", "Tin helps. " * 40)
    editor.document_part(project, 13, people[0])
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + leases.LEASE_SECONDS - 60)
    decide_as(project, people[0], 13)
    monkeypatch.setattr(time, "time", lambda: now + leases.LEASE_SECONDS + 60)
    assert dealt(project, people[1], range(13)) == []


def test_the_type_filter_tells_nothing_of_other_peoples_labels(project, people):
    ann, bo, _ = people
    agreement.set_sharing(project, Sharing(1, unassisted=False), ALONE)
    decide_as(project, ann, 1, ZINC)
    assert editor.next_cards(project, Queue(type_ids=[1]), 0, (), actor=bo) == []
    decide_as(project, bo, 1, ZINC_AS_METAL)
    own = Queue(statuses=[Status.CONFIRMED], type_ids=[2])
    assert len(editor.next_cards(project, own, 0, (), actor=bo)) == 1


def test_disputed_labels_are_masked_and_split_but_never_guessed(project, people, tmp_path):
    ann, bo, _ = people
    predict(project, runs.LIVE, 1, (5, 10, 2, 0.9))
    decide_as(project, ann, 1, ZINC)
    decide_as(project, bo, 1)
    assert "|" not in exported(project, "all")[0]
    with project.reading() as db:
        assert exporting.document_ids(db, Choice(by="Ann")) == [1]
    exporting.write(project, tmp_path / "a.txt", Choice(scope=Scope.ALL, masked=["Drug"]), Notes())
    assert "Zinc" not in (tmp_path / "a.txt").read_text()


def test_a_flag_outlasts_a_join_until_it_is_settled(project, people):
    ann, bo, cy = people
    doubts.flag(project, 2, (12, 16), "A drug?", ann)
    (joined,) = boundaries.join(project, 1, with_next=True).made
    queue = Queue(statuses=ANY_STATUS, flagged=True, settled=True)
    (card,) = editor.next_cards(project, queue, 0, (), actor=cy)
    assert (card.sentence.id, card.flags[0].note) == (joined, "A drug?")
    doubts.settle(project, card.flags[0].id, bo)
    assert seen(project, cy, joined).flags == card.flags
    doubts.settle(project, card.flags[0].id, cy)
    assert editor.next_cards(project, queue, 0, (), actor=cy) == []


def test_the_dataset_card(project, people):
    ann, bo, cy = people
    guidelines.write(project, 1, "An early rule.", cy)
    guidelines.write(project, 1, "Salts <b>too</b>.", cy)
    guidelines.pin(project, 1, Label(5, 10, 1), cy, counter=True)
    editor.save(
        project, [replace(decision(1, ZINC), origin=Origin.ACCEPTED, suggested=[(0, 4)])], ann
    )
    decide_as(project, bo, 1, ZINC)
    decide_as(project, bo, 2, (12, 16, 1))
    card = dataset_card.text_of(project)
    for part in (
        "| Drug | 2 | 1 |",
        "| Labelled with suggestions | 1 | 1.000",
        "Version 2",
        r"Salts \<b\>too",
        "Counter-example: Zinc **helps**.",
    ):
        assert part in card
    assert "early rule" not in card
    with pytest.raises(NotAllowedError):
        guidelines.write(project, None, "Mine.", ann)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(
            st.integers(0, 2),
            st.sampled_from([(), (ZINC,), (BOTH_WORDS,)]),
            st.sampled_from([Status.CONFIRMED, Status.DRAFT]),
        ),
        max_size=8,
    )
)
def test_whatever_people_do_each_keeps_her_own(tmp_path_factory, steps):
    project = Project.create(tmp_path_factory.mktemp("any"), "Any")
    people, last = fill(project), {}
    for number, labels, status in steps:
        decide_as(project, people[number], 1, *labels, status=status)
        last[number] = (tuple(Label(*label) for label in labels), status)
    for number, own in last.items():
        sentence = seen(project, people[number]).sentence
        assert (sentence.labels, sentence.status) == own
    versions = {labels for labels, status in last.values() if status is Status.CONFIRMED}
    assert len(exported(project)) == (len(versions) == 1)
    assert (stored(project, 1).status is Status.DISPUTED) == (len(versions) > 1)
