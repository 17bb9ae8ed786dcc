"""Importing and exporting."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings

from spanseed.demo import create_demo
from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Span, Status
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.tokenize import MAX_SENTENCE_WORDS
from spanseed.storage import labels, sentences, sources
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.storage.texts import Scope
from spanseed.workflows.annotation import editor
from spanseed.workflows.training import adapting
from spanseed.workflows.transfer import exporting, importing
from tests.helpers import (
    add_file,
    add_types,
    decide,
    exported,
    exported_documents,
    jsonl,
    rows,
    stored,
    upload,
    written,
    zipped,
)
from tests.strategies import labelled_texts

PREDICTED = json.dumps(
    {
        "text": "Took aspirin and zinc.",
        "spans": [
            {"start": 5, "end": 12, "label": "Drug", "score": 0.9},
            {"start": 17, "end": 21, "label": "Drug", "score": 0.6},
        ],
    }
)


def as_jsonl(documents):
    return written("jsonl", documents).decode()


def test_labels_come_along_and_join_the_types_that_exist(project):
    add_types(project, "Side effect")
    add_file(project, "a.conll", "Rash\tB-SIDE_EFFECT\nfrom\tO\nzinc\tB-Drug\n")
    assert exported(project) == ["[Rash|Side effect] from [zinc|Drug]"]
    assert rows(project, "SELECT origin, author FROM revisions") == [("imported", "importer")]


@pytest.mark.parametrize(
    ("content", "use", "status"),
    [
        ("zinc\tB-Drug\n", "complete", Status.CONFIRMED),
        ("zinc\tB-Drug\n", "partial", Status.DRAFT),
        ("zinc\tB-Drug\n", "ignore", Status.UNSEEN),
        ("zinc\tO\n", "complete", Status.UNSEEN),
    ],
)
def test_only_complete_labels_confirm_a_sentence(project, content, use, status):
    add_file(project, "a.conll", content, label_use=use)
    assert stored(project, 1).status is status


def test_a_models_silence_confirms_nothing(project):
    add_file(project, "a.jsonl", PREDICTED + '\n{"text": "Took iron.", "spans": []}')
    assert stored(project, 2).status is Status.UNSEEN


def test_one_faulty_file_stops_them_all(project):
    uploads = [upload("a.jsonl", jsonl("[a|A]")), upload("b.txt", " ")]
    with pytest.raises(SpanseedError, match=r"b\.txt: holds no text"):
        importing.import_uploads(project, uploads, author="importer")
    assert rows(project, "SELECT id FROM sentences UNION SELECT id FROM types") == []


def test_the_same_file_is_added_once_but_repeats_inside_it_stay(project):
    assert add_file(project, "a.txt", "Again. Again.").added.sentences == 2
    assert add_file(project, "copy.txt", "Again. Again.").duplicates.files == [
        ("copy.txt", "a.txt")
    ]
    resaved = add_file(project, "a.zip", zipped({"b.txt": "Again. Again.".encode("utf-16")}))
    assert resaved.remarks() == ["Files added before, skipped: 1 (a.zip/b.txt, as a.txt)"]
    assert rows(project, "SELECT count(*) FROM sentences") == [(2,)]


def test_a_file_can_be_removed_until_someone_works_on_it(project):
    add_file(project, "a.jsonl", PREDICTED + "\n" + jsonl("[a|A]"))
    add_file(project, "b.txt", "Kept.")
    decide(project, 3)
    with project.writing() as db:
        sources.remove_source(db, 1)
        with pytest.raises(SpanseedError, match="worked on 1 "):
            sources.remove_source(db, 2)
    assert rows(project, "SELECT text FROM sentences") == [("Kept.",)]


def test_only_confirmed_stretches_leave_and_they_say_where_they_were(project):
    add_types(project, "Drug")
    add_file(project, "a.csv", "case,text\n7,Unseen. Took zinc.  Fine. Took iron. Last.")
    decide(project, 2, (13, 17, 1))
    decide(project, 3)
    decide(project, 4, (31, 35, 1), status=Status.DRAFT)
    assert json.loads(as_jsonl(exported_documents(project))) == {
        "text": "Took zinc.  Fine.",
        "spans": [{"start": 5, "end": 9, "label": "Drug"}],
        "case": "7",
        "excerpt_of": {"source": "a.csv", "document": 1, "start": 8},
    }


def test_predictions_leave_only_on_request_and_give_way_to_a_person(project):
    add_file(project, "a.jsonl", PREDICTED)
    decide(project, 1, (0, 12, 1), status=Status.DRAFT)
    assert exported(project) == []
    (made,) = exported_documents(project, "predicted")
    assert made.spans == [Span(0, 12, "Drug"), Span(17, 21, "Drug", 0.6)]
    assert json.loads(as_jsonl([made]))["unreviewed"] == [[0, 22]]


@pytest.mark.parametrize(
    ("scope", "unreviewed", "count", "left_out"),
    [(Scope.CONFIRMED, 0, 1, 2), (Scope.PREDICTED, 1, 3, 1), (Scope.ALL, 3, 4, 0)],
)
def test_the_counts_shown_beforehand_are_those_written(
    project, tmp_path, scope, unreviewed, count, left_out
):
    add_file(project, "a.jsonl", PREDICTED + "\n" + jsonl("[iron|Drug]"))
    add_file(project, "b.txt", "Drafted. Unseen.")
    decide(project, 1, (0, 12, 1), status=Status.DRAFT)
    decide(project, 3, (0, 7, 1), status=Status.DRAFT)
    choice, notes = exporting.Choice(scope=scope), Notes()
    totals = exporting.write(project, tmp_path / "out.jsonl", choice, notes)
    assert totals == exporting.expected(project, choice)
    assert totals == exporting.Totals(1, unreviewed, {"Drug": count})
    assert notes.counts.total() == left_out


def test_a_line_of_five_megabytes_with_no_stop_can_be_labelled(project):
    add_types(project, "Drug")
    add_file(project, "a.txt", "acetylsalicylic " * 330_000)
    card, *_ = editor.next_cards(project, Queue(), None, [])
    assert len(card.sentence.words) == MAX_SENTENCE_WORDS
    decide(project, card.sentence.id, (0, 15, 1))
    assert exported(project)[0].startswith("[acetylsalicylic|Drug] acetyl")


def test_too_many_types_are_refused_at_their_line(project):
    with pytest.raises(SpanseedError, match="line 101: over 100 types"):
        add_file(project, "a.jsonl", jsonl(*(f"[a|T{n}]" for n in range(101))))


def test_training_sees_only_confirmed_sentences_and_never_reserved_ones(project):
    add_file(project, "a.jsonl", jsonl("Confirmed [a|A]"))
    add_file(project, "b.jsonl", jsonl("Partial [a|A]"), label_use="partial")
    add_file(project, "c.jsonl", jsonl("Reserved [a|A]") + '{"text": "Reserved"}', reserved=True)
    with project.reading() as db:
        task, _ = adapting.current_task(db)
        unlabelled = sentences.unlabelled_sample(db, 10)
    assert [example.words[0] for example in task.examples] == ["Confirmed"]
    assert [sentence.word_texts[0] for sentence in unlabelled] == ["Partial"]


def test_the_demo_is_ready_to_adapt_and_says_who_labelled_it():
    demo = create_demo()
    with demo.reading() as db:
        tally = sentences.tally(db)
        assert (tally.confirmed, tally.sentences > 250) == (12, True)
        assert sorted(labels.examples_by_type(db).values()) == [5, 5, 7, 11]
    assert rows(demo, "SELECT DISTINCT author FROM revisions") == [("model-labelled demo data",)]


@settings(max_examples=30)
@given(labelled_texts())
def test_what_goes_in_comes_out(labelled):
    lines = as_jsonl([from_text(*labelled, Status.CONFIRMED)]) + jsonl("[a|Drug]")
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(Path(folder), "Trial")
        add_file(project, "a.jsonl", lines)
        assert as_jsonl(exported_documents(project)) == lines
