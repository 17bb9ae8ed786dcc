"""Vocabularies, abbreviations, and linking with a real sentence encoder."""

import json

import pytest

import spanseed
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import vocabulary
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym, linker
from spanseed.engine.text.abbreviations import defined_in
from tests.helpers import jsonl, parse, written

TERMS = """Our list;;
Term;Type;ID
ataxia telangiectasia;Disease;D1
kidney failure;Disease;D2
type II diabetes;Disease;D3
breast tumour;Disease;D4
kidney failure;Film;F1
"""


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("With ataxia-telangiectasia (A-T) and more.", {"A-T": "ataxia-telangiectasia"}),
        (
            "Rare attenuated adenomatous polyposis coli (AAPC)",
            {"AAPC": "attenuated adenomatous polyposis coli"},
        ),
        ("Der Bundesgerichtshof (BGH) entschied.", {"BGH": "Bundesgerichtshof"}),
        ("Linked breast or ovarian cancer cases and markers on chromosomes 17q (BRCA1)", {}),
        ("It was high (Table 2) in two trials (see below). Stop. (NB)", {}),
    ],
)
def test_abbreviations(text, found):
    assert defined_in(text) == found


@pytest.mark.parametrize("most_embedded", [20_000, 2])
def test_by_spelling_abbreviation_and_meaning_or_not_at_all(tmp_path, monkeypatch, most_embedded):
    monkeypatch.setattr(linker, "_MOST_EMBEDDED", most_embedded)
    monkeypatch.setattr(linker, "_CANDIDATES", 3)
    (tmp_path / "terms.csv").write_text(TERMS)
    lines = [
        "In [Ataxia-Telangiectasia|Disease] ([A-T|Disease]), [A-T|disease] is rare.",
        "[A-T|Disease], [renal failure|Disease], [breast tumors|Disease], [kidney failure|Film].",
        "[type I diabetes|Disease], [malaria|Disease], [kidney failure|Song].",
    ]
    (tmp_path / "in.jsonl").write_text(jsonl(*lines))
    with pytest.warns(UserWarning, match="the type Song, which the vocabulary lacks: 1"):
        spanseed.link(tmp_path / "in.jsonl", tmp_path / "terms.csv", tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [[span.get("concept") for span in row["spans"]] for row in rows] == [
        ["D1", "D1", "D1"],
        [None, "D2", "D4", "F1"],
        [None, None, None],
    ]


def test_a_second_vocabulary_leaves_the_ids_of_other_types(tmp_path):
    drug = {"start": 0, "end": 4, "label": "Drug", "concept": "Z1"}
    disease = {"start": 10, "end": 24, "label": "Disease", "concept": "old"}
    row = {"text": "Zinc gave kidney failure.", "spans": [drug, disease]}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    (tmp_path / "terms.csv").write_text(TERMS)
    with pytest.warns(UserWarning, match="vocabulary lacks: 1|Earlier concepts, replaced: 1"):
        spanseed.link(tmp_path / "in.jsonl", tmp_path / "terms.csv", tmp_path / "out.jsonl")
    spans = json.loads((tmp_path / "out.jsonl").read_text())["spans"]
    assert spans == [drug, disease | {"concept": "D2"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "term,id\nzinc,Z:1\nZn,Z:1\n"),
        ("a.tsv", "Code\tName\tSynonyms\n\nZ:1\tzinc\tZn | zinc\n"),
        (
            "a.obo",
            "[Term]\nid: Z:1\nname: zinc ! a metal\n"
            'synonym: "Zn" EXACT []\nsynonym: "metal" BROAD []\n\n'
            "[Term]\nid: Z:2\nname: old\nis_obsolete: true\n\n"
            "[Typedef]\nid: part_of\nname: part of\n",
        ),
    ],
)
def test_ways_to_write_a_vocabulary(name, content):
    found = vocabulary.read(File.of(name, content.encode()), Notes())
    assert found == [Synonym("zinc", "", "Z:1"), Synonym("Zn", "", "Z:1")]


def test_a_table_without_a_column_of_terms_is_refused():
    with pytest.raises(SpanseedError, match="term, type and id, not a, b"):
        vocabulary.read(File.of("a.csv", b"a,b\nx,y\n"), Notes())


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("jsonl", "jsonl"), ("brat", "zip"), ("pubtator", "txt"), ("parquet", "parquet")],
)
def test_ids_survive_a_round_trip(name, suffix):
    spans = [
        {"start": n, "end": n + 1, "label": "X", "concept": c}
        for n, c in ((0, "D1"), (3, "OMIM:2"), (5, None))
    ]
    (made,) = parse("a.jsonl", json.dumps({"text": "A. B c", "spans": spans}))
    (again,) = parse(f"a.{suffix}", written(name, [made]))
    assert (again.text, again.spans) == (made.text, made.spans)
