import pytest

from spanseed.workflows.projects import entity_types
from spanseed.workflows.transfer import duplicates, importing, uploads
from tests.helpers import add_file, exported, jsonl, rows, upload

REPORT = "She took zinc. It helped."


def add(project, name, content, **options):
    return importing.import_uploads(project, [upload(name, content)], author="a", **options)


@pytest.mark.parametrize(("skip", "documents"), [(False, 4), (True, 3)])
def test_a_report_that_two_files_hold_is_named_and_can_be_skipped(project, skip, documents):
    add(project, "a.jsonl", jsonl(REPORT, "Only here."))
    second = jsonl("Only there.", REPORT.replace(" ", "  "))
    previewed = duplicates.preview(project, [uploads.read(upload("b.jsonl", second))])
    assert previewed.documents == [("b.jsonl", "a.jsonl")]
    assert (
        "b.jsonl, as a.jsonl" in add(project, "b.jsonl", second, skip_duplicates=skip).remarks()[-1]
    )
    assert rows(project, "SELECT count(*) FROM documents") == [(documents,)]


def test_a_corpus_keeps_the_sentences_that_it_repeats(project):
    for name, word in (("train.conll", "zinc"), ("test.conll", "iron")):
        report = add(
            project, name, f"RESULTS\tO\n\n{word}\tB-Drug\n\nRESULTS\tO\n", skip_duplicates=True
        )
        assert (report.added.sentences, report.remarks()) == (3, [])


def test_a_file_that_was_added_without_its_labels_brings_them_later(project):
    content = jsonl("Took [zinc|Drug].")
    add_file(project, "a.jsonl", content, label_use="ignore")
    add_file(project, "a.jsonl", content)
    assert exported(project, "all") == ["Took [zinc|Drug]."]
    assert add_file(project, "a.jsonl", content).duplicates.files == [("a.jsonl", "a.jsonl")]


def test_removing_a_labelled_file_takes_a_backup_that_names_it(project):
    add_file(project, "a.jsonl", jsonl("Took [zinc|Drug]."))
    importing.remove(project, *importing.all_sources(project))
    entity_types.delete(project, 1)
    reasons = [backup.stem.split(" ", 2)[2] for backup in project.backups()]
    assert reasons == ["before deleting Drug", "before removing a_jsonl"]
