"""The table of distinct entities, and a person's say in it."""

import json
from datetime import date, timedelta

import openpyxl
import pytest

import spanseed
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym
from spanseed.storage.documents import DocumentFilter
from spanseed.storage.sentences import Label
from spanseed.workflows.concepts import choosing, links
from spanseed.workflows.concepts.census import Census
from spanseed.workflows.concepts.entity_table import EntityTable, Selection
from tests.helpers import add_file, eventually, exported_documents, jsonl

LINES = [
    "[Acetylsalicylic acid|Drug] ([ASA|Drug]) gave a [rash|Event].",
    "[Aspirin|Drug] or [aspirin|Drug] gave [rashes|Event].",
    "[ASA|Drug] and [Zorbex|Drug] gave [renal failure|Event].",
]
VOCABULARY = [
    Synonym("aspirin", "Drug", "D1"),
    Synonym("acetylsalicylic acid", "drug", "D1"),
    Synonym("kidney failure", "Event", "E1"),
]


@pytest.fixture(autouse=True)
def reports(project):
    rows = (
        json.loads(jsonl(line)) | {"case": f"c{n}", "ward": n % 2} for n, line in enumerate(LINES)
    )
    add_file(project, "a.jsonl", "\n".join(map(json.dumps, rows)))


def entities(project):
    table = EntityTable.of(project, Census.of(project), Selection())
    return {entity.name: entity for entity in table.entities(table.ranked())}


def summary(project):
    return {
        name: (one.code, one.mentions, one.documents) for name, one in entities(project).items()
    }


def test_spellings_are_merged_split_and_restored_without_a_vocabulary(project):
    before = summary(project)
    assert (before["Acetylsalicylic acid"], before["ASA"], before["rash"]) == (
        (None, 2, 1),
        (None, 1, 1),
        (None, 2, 2),
    )
    choosing.merge(project, [entities(project)[name] for name in ("Aspirin", "Zorbex")], "me")
    choosing.set_code(project, entities(project)["Aspirin"], "X9", "me")
    assert summary(project)["Aspirin"] == ("X9", 3, 2)
    choosing.split(project, entities(project)["Aspirin"], ["Zorbex"], "me")
    assert (summary(project)["Aspirin"], summary(project)["Zorbex"]) == (("X9", 2, 1), (None, 1, 1))
    while action := choosing.latest(project):
        choosing.undo(project, action.id)
    assert summary(project) == before


def test_a_name_that_is_split_off_no_longer_names_the_rest(project):
    choosing.merge(project, [entities(project)[name] for name in ("Zorbex", "Aspirin")], "me")
    assert summary(project)["Zorbex"] == (None, 3, 2)
    choosing.split(project, entities(project)["Zorbex"], ["Zorbex"], "me")
    assert (summary(project)["Aspirin"], summary(project)["Zorbex"]) == ((None, 2, 1), (None, 1, 1))


def test_the_worker_links_by_meaning(project):
    choosing.load_vocabulary(project, VOCABULARY, None, Notes())
    assert summary(project)["aspirin"] == ("D1", 4, 2)
    census = Census.of(project)
    links.ask_for(project, (census.spellings[number] for number in census.unlinked))
    eventually(lambda: not Census.of(project).unlinked)
    assert summary(project)["kidney failure"] == ("E1", 1, 1)


def test_a_choice_in_the_editor_outranks_the_vocabulary_and_teaches_other_documents(project):
    choosing.load_vocabulary(project, [*VOCABULARY, Synonym("Zorbex", "Drug", "D2")], None, Notes())
    add_file(project, "b.jsonl", jsonl("[ZORBEX|Drug] again."))
    (concept, _), *_ = choosing.candidates(project, 3, Label(8, 14, 1), "acetyls").matches
    choosing.choose(project, 3, Label(8, 14, 1), concept.id, "me")
    assert choosing.candidates(project, 3, Label(8, 14, 1), "")[:2] == (concept, True)
    assert choosing.candidates(project, 4, Label(0, 6, 1), "")[:2] == (concept, False)
    assert exported_documents(project)[3].spans[0].concept == "D1"


def test_ids_in_an_imported_file_are_kept(project):
    add_file(project, "b.txt", "7|t|Zinc helps.\n7|a|\n7\t0\t4\tZinc\tDrug\tZ1\n")
    assert exported_documents(project)[3].spans[0].concept == "Z1"


def test_the_workbook(project, tmp_path):
    choosing.load_vocabulary(project, VOCABULARY, None, Notes())
    spanseed.export(project.folder, tmp_path / "out.xlsx", format="summary")
    sheets = {
        sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx")
    }
    assert sheets["Entities"][1][:3] + sheets["Entities"][1][4:] == (
        "aspirin",
        "Drug",
        "D1",
        4,
        2,
        4,
        "c0; c1",
        "suggested",
    )
    assert (
        dict(zip(*sheets["Documents"][::3], strict=True)).items()
        >= {"case": "c2", "Event": "kidney failure", "Event ids": "E1"}.items()
    )
    assert sheets["Pairs"][1] == ("aspirin", "Drug", "D1", "rash", "Event", None, 2)


@pytest.mark.parametrize(
    ("choice", "count"),
    [
        ({"files": ["B.jsonl"]}, 1),
        ({"where": {"Ward": "0"}}, 2),
        ({"added_since": date.today()}, 4),
        ({"added_since": date.today() + timedelta(days=2)}, 0),
    ],
)
def test_an_export_of_some_documents(project, tmp_path, choice, count):
    add_file(project, "b.jsonl", jsonl("[Zinc|Drug] again."))
    assert spanseed.export(project.folder, tmp_path / "out.jsonl", **choice)["confirmed"] == count


def test_an_abbreviation_keeps_the_meaning_that_its_document_gives(project):
    first, second = "[Multiple sclerosis|Event] ([MS|Event]).", "Mitral stenosis ([MS|Event])."
    add_file(project, "b.jsonl", jsonl(first, second))

    def codes():
        return [span.concept for made in exported_documents(project)[3:] for span in made.spans]

    choosing.set_code(project, entities(project)["Multiple sclerosis"], "G35", "me")
    assert codes() == ["G35", "G35", None]
    choosing.split(project, entities(project)["Multiple sclerosis"], ["MS"], "me")
    assert codes() == ["G35", None, None]


def test_an_id_that_nobody_reviewed_is_no_persons_choice(project):
    span = {"start": 0, "end": 3, "label": "Drug", "score": 0.9, "concept": "T1"}
    report = add_file(project, "b.jsonl", json.dumps({"text": "Tin.", "spans": [span]}))
    assert (choosing.latest(project), "concepts, left out" in str(report.remarks())) == (None, True)


def mention_with(text, concept):
    row = json.loads(jsonl(text))
    return json.dumps(row | {"spans": [row["spans"][0] | {"concept": concept}]}) + "\n"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda p, e: choosing.merge(p, [e["G35"], e["S1"]], "me"), ["G35", "I05", "G35"]),
        (lambda p, e: choosing.set_code(p, e["G35"], "X", "me"), ["X", "I05", "S1"]),
        (lambda p, e: choosing.set_code(p, e["I05"], "X", "me"), ["G35", "X", "S1"]),
        (lambda p, e: choosing.split(p, e["G35"], ["MS"], "me"), [None, "I05", "S1"]),
    ],
)
def test_changing_one_meaning_of_a_spelling_leaves_its_other(project, change, expected):
    chosen = {"Has [MS|Event].": "G35", "Valve [MS|Event].": "I05", "[Sclerosis|Event].": "S1"}
    add_file(project, "b.jsonl", "".join(mention_with(*pair) for pair in chosen.items()))
    table = EntityTable.of(project, Census.of(project), Selection())
    change(project, {entity.code: entity for entity in table.entities(table.ranked())})
    assert [made.spans[0].concept for made in exported_documents(project)[3:]] == expected


@pytest.mark.parametrize(("one", "other"), [("Robert", "Roberts"), ("$100", "€100")])
def test_look_alike_spellings_can_be_parted(project, one, other):
    add_file(project, "b.jsonl", jsonl(f"[{one}|Drug], [{one}|Drug].", f"[{other}|Drug] too."))
    choosing.split(project, entities(project)[one], [other], "me")
    choosing.set_code(project, entities(project)[one], "A", "me")
    assert (summary(project)[one], summary(project)[other]) == (("A", 2, 1), (None, 1, 1))
    choosing.choose(project, 5, Label(0, len(other), 1), entities(project)[one].concept_id, "me")
    assert summary(project)[one] == ("A", 3, 2)


def test_a_vocabulary_names_the_types_that_it_adds(project):
    synonyms = [*VOCABULARY, Synonym("TP53", "Gene", "G1")]
    choosing.load_vocabulary(project, synonyms, None, notes := Notes())
    assert list(notes) == ["New types (Gene); merge any that you had by another name: 1"]


def test_an_id_that_is_set_under_a_filter_holds_for_the_whole_entity(project):
    choosing.load_vocabulary(project, VOCABULARY, None, Notes())
    table = EntityTable.of(project, Census.of(project), Selection(DocumentFilter(document_id=2)))
    choosing.set_code(project, table.entities(table.ranked(search="aspirin"))[0], "X", "me")
    assert summary(project)["aspirin"] == ("X", 4, 2)
