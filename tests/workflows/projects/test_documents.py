import json
import zipfile

import pytest

import spanseed
from spanseed.engine.io.warnings import Notes
from spanseed.storage import queues, runs
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.queues import Order, Queue
from spanseed.workflows.annotation import editor
from spanseed.workflows.projects import documents
from spanseed.workflows.projects.overview import Overview
from spanseed.workflows.transfer import downloads
from spanseed.workflows.transfer.exporting import Choice
from tests.helpers import add_file, add_types, exported, jsonl, mark, predict


def test_documents_are_listed_found_removed_and_put_back(project):
    add_types(project, "Drug")
    add_file(project, "a.csv", "Case ID,ward,text\nX-17,3,Took zinc. Fine.\nX-18,4,Took tin.\n")
    mark(project, 1, "Took [zinc|Drug].")
    (found,) = documents.listed(project, ALL, "x-17", 10)
    assert (found.title, found.sentences, found.confirmed) == ("X-17", 2, 1)
    queue = Queue(documents=DocumentFilter(column="ward", value="4"))
    assert [card.title for card in editor.next_cards(project, queue, None, ())] == ["X-18"]
    for number in (1, 2):
        documents.remove(project, number)
    assert (exported(project, "all"), Overview.of(project).labels, documents.removed(project)) == (
        [],
        {},
        {1: "X-17"},
    )
    documents.put_back(project, 1)
    assert (exported(project, "all"), Overview.of(project).labels) == (
        ["Took [zinc|Drug]. Fine."],
        {1: 1},
    )


def test_a_name_settled_once_is_proposed_in_the_rest_of_its_document(project):
    add_types(project, "Court", "Other")
    add_file(project, "a.txt", "The BGH ruled. The Bundesgerichtshof (BGH) sat. The BGH rose.")
    add_file(project, "b.txt", "The BGH is elsewhere.")
    predict(project, runs.LIVE, 3, (52, 55, 2, 0.6))
    mark(project, 1, "The [BGH|Court] ruled.")
    shown = [card.sentence for card in editor.cards_of(project, [2, 3, 4])]
    assert [[(s.slice(*g[:2]), g.type_id) for g in s.suggestions] for s in shown] == [
        [("Bundesgerichtshof", 1), ("BGH", 1)],
        [("BGH", 1)],
        [],
    ]


@pytest.mark.parametrize("typed", ["zinc", "zin", "rare", '"took zinc"', "absent"])
def test_a_large_project_is_searched_like_a_small_one(project, monkeypatch, typed):
    add_file(
        project, "a.txt", " ".join("Took Zinc." if n % 30 else "A rare one." for n in range(90))
    )
    queue = Queue(search=typed, order=Order.RANDOM)
    found = editor.next_cards(project, queue, None, (), limit=3)
    monkeypatch.setattr(queues, "_MANY", 10)
    monkeypatch.setattr(queues, "_SAMPLE", 20)
    assert editor.next_cards(project, queue, None, (), limit=3) == found


@pytest.mark.parametrize("name", ["out.txt", "out.html", "out.docx"])
def test_a_masked_copy_holds_none_of_the_masked_text(project, tmp_path, name):
    first = json.loads(
        jsonl("[Ann O'Leary|Person] took [<zinc>|Drug]. [Leary|Person] met [Bo|Person].")
    )
    add_file(project, "Ann O'Leary.jsonl", json.dumps(first | {"id": "Leary-1"}))
    add_file(project, "b.txt", "ANN  O’LEARY (ann.oleary@x.org, AnnLeary2) and Bo, not Bob.")
    with pytest.warns(UserWarning, match="Unreviewed sentences, where a name may be left"):
        spanseed.export(
            project.folder, tmp_path / name, everything=True, mask=["person"], pseudonyms=True
        )
    data = (tmp_path / name).read_bytes()
    if name.endswith("docx"):
        archive = zipfile.ZipFile(tmp_path / name)
        data = b"".join(map(archive.read, archive.namelist()))
    assert b"leary" not in data.lower()
    assert b"[PERSON 1] met [PERSON 2]." in data
    assert b"and [PERSON 2], not Bob." in data
    assert (b"<zinc>" in data) == name.endswith("txt")


def test_only_a_copy_to_read_is_masked(project, tmp_path):
    add_file(project, "a.jsonl", jsonl("[Ann|Person] left."))
    with pytest.raises(spanseed.SpanseedError, match="html, docx, text"):
        spanseed.export(project.folder, tmp_path / "out.jsonl", mask=["Person"])


@pytest.mark.parametrize(
    ("labelled", "other", "masked"),
    [
        ("[Ann McDonald|P] left.", "Mrs McDonald, MCDONALD.", "Mrs [P], [P]."),
        ("[MCDONALD|P] rang [5551234|P].", "McDonald has 555-1234.", "[P] has [P]."),
        ("[WAS|P] is rare.", "It was WAS, says was@x.org.", "It was [P], says [P]@x.org."),
        ("[Dr Wei Li|P] left.", "Dr Li is a Liar.", "Dr [P] is a Liar."),
        ("[Anna Müller|P] kam.", "Müllers Haus, Mu\u0308ller.", "[P] Haus, [P]."),
        ("[José Núñez|P] left.", "Jose Nunez, jnunez or NUNEZ.", "[P], jnunez or [P]."),
        ("[Rene Zola|P] left.", "Then René came.", "Then [P] came."),
        ("[Łukasz Işık|P] met [Lê|P].", "Lukasz et le chat d’Isik.", "[P] et le chat d’[P]."),
        ("[Tom O'Brien|P] left.", "Then O’Brien, or Brien.", "Then [P], or [P]."),
        ("[김철수|P] 씨가 왔다.", "김철수는 갔다.", "[P]는 갔다."),
    ],
)
def test_a_name_is_masked_in_its_other_forms(project, tmp_path, labelled, other, masked):
    add_file(project, "a.jsonl", jsonl(labelled, other))
    spanseed.export(project.folder, tmp_path / "out.txt", mask=["P"])
    assert masked in (tmp_path / "out.txt").read_text()


def test_a_name_inside_a_longer_label_is_masked_and_a_summary_is_refused(project, tmp_path):
    spans = [[0, 18, "Fund"], [0, 7, "Person"], [24, 26, "Person"]]
    add_file(
        project, "a.jsonl", json.dumps({"text": "Ann Lee Foundation paid Bo.", "spans": spans})
    )
    spanseed.export(project.folder, tmp_path / "out.txt", mask=["Person"])
    assert "[PERSON] Foundation" in (tmp_path / "out.txt").read_text()
    with pytest.raises(spanseed.SpanseedError, match="cannot be masked"):
        spanseed.export(project.folder, tmp_path / "out.xlsx", format="summary", mask=["Person"])


def test_a_suggestion_for_a_late_type_is_masked_in_a_confirmed_sentence(project, tmp_path):
    add_file(project, "a.jsonl", jsonl("Ann Lee took [zinc|Drug]."))
    predict(project, runs.LIVE, 1, (0, 7, *add_types(project, "Person"), 0.9))
    with pytest.warns(UserWarning, match="nobody has checked for “Person”"):
        spanseed.export(project.folder, tmp_path / "out.txt", mask=["Person"])
    assert "[PERSON] took zinc." in (tmp_path / "out.txt").read_text()


def test_a_suggestion_under_the_threshold_is_masked(project, tmp_path):
    add_file(project, "a.txt", "Ann Lee left.")
    predict(project, runs.LIVE, 1, (0, 7, *add_types(project, "P"), 0.4))
    out = tmp_path / "out.txt"
    with pytest.warns(UserWarning, match="Unreviewed sentences"):
        spanseed.export(project.folder, out, everything=True, min_confidence=0.6, mask=["P"])
    assert "[P] left." in out.read_text()


def test_a_download_says_what_its_format_left_out(project):
    row = {"text": "The Court of Rome ruled.", "spans": [[4, 17, "Court"], [13, 17, "Town"]]}
    add_file(project, "a.jsonl", json.dumps(row), nested=True)
    downloads.exported(project, Choice(format="huggingface"), notes := Notes())
    assert list(notes.counts.values()) == [1]


def test_a_column_that_only_late_rows_have_can_filter(project, tmp_path):
    rows = [{"text": f"Report {n}."} for n in range(600)] + [{"text": "Last.", "ward": 3}]
    add_file(project, "a.jsonl", "\n".join(map(json.dumps, rows)))
    assert documents.filter_of(project, [], None, {"Ward": "3"}).column == "ward"


def test_a_name_is_not_proposed_inside_a_suggestion_of_its_own_type(project):
    add_file(project, "a.jsonl", jsonl("[Cancer|Disease] kills."), nested=True)
    add_file(project, "b.txt", "Of cancer. Breast cancer.")
    predict(project, runs.LIVE, 3, (11, 24, 1, 0.9))
    mark(project, 2, "Of [cancer|Disease].")
    assert [g[:2] for g in editor.cards_of(project, [3])[0].sentence.suggestions] == [(11, 24)]
