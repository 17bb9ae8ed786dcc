"""The live model's work, in this process, with a real small encoder."""

from dataclasses import replace

import pytest

from spanseed.engine.methods import quick
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.records import EntityType, Status
from spanseed.storage import cache, runs, terms, types
from spanseed.storage.sentences import Rejection
from spanseed.workflows import live, processes
from spanseed.workflows.annotation import editor
from spanseed.workflows.live import preview
from spanseed.workflows.live.model import LiveModel
from spanseed.workflows.live.pool import SentencePool
from spanseed.workflows.live.previewer import Previewer
from spanseed.workflows.live.suggester import Suggester
from spanseed.workflows.quality import report
from spanseed.workflows.quality.analysis import Analyser
from spanseed.workflows.team.actor import Actor
from spanseed.workflows.training import adapting
from tests.helpers import (
    SMALL_ENCODER,
    SUPPORT,
    add_file,
    add_types,
    decision,
    eventually,
    go_live,
    jsonl,
    mark,
    predict,
    rows,
    shown,
    stored,
    until,
)


@pytest.fixture(scope="module")
def reader():
    return quick.Reader.load(AdaptOptions(encoder=SMALL_ENCODER, device="cpu"), {}, lambda _: None)


@pytest.fixture
def suggester(project, reader):
    return Suggester(project, LiveModel(reader, quick.Settings()))


def settle(worker):
    for _ in range(200):
        if not worker.step():
            return
    pytest.fail("it never came to rest")


def test_it_generalises_and_learns_from_a_rejection(project, suggester):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "He was given heparin. She took heparin.")
    settle(suggester)
    assert shown(project, 8) == "She took [heparin|Drug?]."
    rejected = [Rejection(*span[:3]) for span in stored(project, 7).suggestions]
    editor.save(project, [replace(decision(7), rejections=rejected)], Actor("tester"))
    settle(suggester)
    assert shown(project, 8) == "She took heparin."


def test_a_draft_and_a_term_list_teach_their_terms_and_nothing_else(project, suggester):
    add_types(project, "Drug")
    add_file(project, "a.txt", "Took zinc and tin. More zinc, iron and tin. Slept.")
    mark(project, 1, "Took [zinc|Drug] and tin.", status=Status.DRAFT)
    with project.writing() as db:
        terms.add(db, 1, ["Iron"])
    settle(suggester)
    assert shown(project, 2) == "More [zinc|Drug?], [iron|Drug?] and tin."
    assert suggester.model.examples == []
    assert stored(project, 3).confidence is None


def test_a_description_alone_leads_to_a_rare_type(project, suggester):
    with project.writing() as db:
        types.add(db, "Rock", "A kind of stone, such as basalt or limestone.")
    days = [f"The {n}th meeting ended early and we all went home." for n in range(4, 40)]
    add_file(
        project, "a.txt", " ".join([*days[:20], "The cliff is granite and shale.", *days[20:]])
    )
    settle(suggester)
    assert cache.read_note(project, "ranking")[0] == 21


def test_it_follows_types_that_are_merged_renamed_and_deleted(project, suggester):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "She took aspirin for nausea.")
    settle(suggester)
    with project.writing() as db:
        types.merge(db, 2, into=1)
        types.update(db, replace(types.all_types(db)[0], name="Term"))
    settle(suggester)
    assert shown(project, 7) == "She took [aspirin|Term?] for [nausea|Term?]."
    with project.writing() as db:
        types.delete(db, 1)
    settle(suggester)
    add_types(project, "New")
    settle(suggester)
    assert shown(project, 7) == "She took aspirin for nausea."


def test_an_adapted_run_has_a_say_in_the_one_stream(project, suggester):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "She took heparin.")
    settle(suggester)
    (alone,) = stored(project, 7).suggestions
    with project.writing() as db:
        run = runs.add(db, AdaptOptions(), adapting.current_task(db)[1])
        runs.use(db, run)
    predict(project, run, 7, alone._replace(score=1.0))
    settle(suggester)
    (backed,) = stored(project, 7).suggestions
    assert alone.score < backed.score < 1


@pytest.fixture
def faultless_run(project):
    """It knows that aspirin is a drug, in 24 check sentences and then in sentence 25."""
    add_types(project, "Drug", "Symptom")
    add_file(project, "a.jsonl", jsonl(*["She took [aspirin|Drug]."] * 24), reserved=True)
    add_file(project, "b.txt", "She took aspirin.")
    with project.writing() as db:
        runs.use(db, run := runs.add(db, AdaptOptions(), runs.TrainingSummary((), 0, 0)))
    for number in range(1, 26):
        predict(project, run, number, (9, 16, 1, 0.9))


@pytest.mark.usefixtures("faultless_run")
def test_it_yields_to_a_run_for_as_long_as_the_check_set_shows_it_worse(project, suggester):
    add_file(project, "c.jsonl", jsonl("He took [aspirin|Symptom]."))
    settle(suggester)
    assert [span[2:] for span in stored(project, 25).suggestions] == [(1, 0.9)]
    mark(project, 26, "He took [aspirin|Drug].")
    settle(suggester)
    assert rows(project, "SELECT run_id FROM sentences WHERE id = 25") == [(runs.LIVE,)]


@pytest.mark.usefixtures("faultless_run")
def test_switching_it_off_brings_the_run_back(project):
    predict(project, runs.LIVE, 25)
    live.switch(project, on=False)
    assert shown(project, 25) == "She took [aspirin|Drug?]."


def test_the_pool_is_bounded_and_moves_on(project):
    add_file(project, "a.txt", "It rained all day. " * 300)
    pool = SentencePool(max_words=200)

    def filled():
        with project.reading() as db:
            for _ in until(lambda: not pool.growing):
                pool.update(db, [1])
        return set(pool.sentences)

    first = filled()
    pool.make_room(sorted(first - {1}))
    second = filled()
    assert 1 in first & second and second - first
    assert max(len(first), len(second)) <= 41


def test_the_report_has_a_curve_label_errors_and_a_map(project, suggester):
    slip = "She took aspirin and had a [headache|Drug] ."
    add_file(project, "a.jsonl", jsonl(*SUPPORT * 4, slip))
    add_file(project, "b.jsonl", jsonl(*(f"Then {line}" for line in SUPPORT * 4)), reserved=True)
    report.ask_for(project)
    settle(suggester)
    report.ask_for(project)
    settle(Analyser(suggester))
    found = report.latest(project)
    assert [point.sentences for point in found.curve] == [3, 6, 12, 19, 25]
    assert found.curve[-1].f1.value == 1
    assert {uses[0].text for uses in found.two_ways} == {"aspirin", "headache"}
    assert {(d.label or d.guess).sentence_id for d in found.disputes} == {25}
    assert len(found.map) == 33


def test_the_worker_says_what_is_wrong_recovers_and_leaves_when_switched_off(project):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    add_file(project, "b.txt", "He was given heparin.")
    go_live(project)
    with project.writing() as db:
        runs.choose_options(db, AdaptOptions(encoder=str(project.folder)))
    assert str(project.folder) in eventually(lambda: live.keep_awake(project).problem)
    go_live(project)
    eventually(lambda: live.keep_awake(project).published)
    assert rows(project, "SELECT text FROM current_suggestions") == [("heparin",)]
    live.switch(project, on=False)
    eventually(lambda: not processes.workers(project))


def test_a_skipped_sentence_keeps_getting_new_suggestions(project, suggester):
    add_types(project, "Drug", "Symptom")
    add_file(project, "a.txt", "She took zorbex.")
    mark(project, 1, "She took zorbex.", status=Status.SKIPPED)
    settle(suggester)
    add_file(project, "b.jsonl", jsonl(*SUPPORT, "He got [zorbex|Drug] ."))
    settle(suggester)
    assert shown(project, 1) == "She took [zorbex|Drug?]."


def test_a_preview_is_made_again_once_texts_are_added(project, suggester):
    draft, previewer = EntityType("Drug"), Previewer(project, suggester.model)
    for name in ("a", "b"):
        add_file(project, f"{name}.txt", f"Took {name}. " * 30)
        assert preview.latest(project, draft) is None
        preview.ask_for(project, draft)
        settle(previewer)
        assert preview.latest(project, draft).finished


def test_a_folder_that_is_no_encoder_stops_no_page(project, tmp_path):
    live.switch(project, on=True)
    assert live.reads_descriptions(project)
    adapting.choose_options(project, AdaptOptions(encoder=str(tmp_path)))
    assert not live.reads_descriptions(project)
