"""Labels inside and across others: in files, in projects and in models."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanseed
from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Span, Status, depth_of, flatten, layers, overlap
from spanseed.engine.text.documents import from_text
from spanseed.storage.project import Project
from spanseed.workflows.projects import preferences
from tests.helpers import SMALL_ENCODER, parse, written

TEXT = "a b c d e f"
SPANS = st.lists(
    st.builds(
        lambda a, n, label: Span(2 * a, 2 * min(a + n, 5) + 1, label),
        st.integers(0, 5),
        st.integers(0, 5),
        st.sampled_from("XY"),
    ),
    unique=True,
    max_size=7,
)


def court(town):
    size = len(town)
    spans = [[4, 10 + size, "Court"], [4, 4 + size, "Town"]]
    return json.dumps({"text": f"The {town} Court ruled on it .", "spans": spans}) + "\n"


@given(SPANS)
def test_flattening_keeps_all_that_it_can(spans):
    kept, others = flatten(spans)
    assert (depth_of(kept) <= 1, sorted(map(repr, kept + others))) == (
        True,
        sorted(map(repr, spans)),
    )
    assert all(
        any(overlap(a, b) and a.end - a.start <= b.end - b.start for b in kept) for a in others
    )
    assert sum(map(len, layers(spans))) == len(spans)


@pytest.mark.parametrize(
    "name", ["jsonl", "prodigy", "doccano", "label-studio", "brat", "conll", "pubtator"]
)
@given(SPANS)
def test_nested_labels_survive_a_round_trip_only_on_request(name, spans):
    made, file = from_text(TEXT, spans, Status.CONFIRMED), "a" + FORMATS[name].suffix
    (again,) = parse(file, data := written(name, [made]), nested=True)
    assert set(again.spans) == set(spans)
    (flat,) = parse(file, data)
    assert depth_of(flat.spans) <= 1
    assert len(flat.spans) + len(flat.columns.get("spans_left_out", ())) == len(spans)


def test_conll_has_a_column_for_each_depth_and_a_flat_format_counts_what_it_drops():
    documents = [
        *parse("a.jsonl", court("Bonn"), nested=True),
        from_text("x", status=Status.CONFIRMED),
    ]
    lines = written("conll", documents).decode().splitlines()
    assert (lines[1], lines[-2]) == ("Bonn\tB-Court\tB-Town", "x\tO\tO")
    assert "Town" not in written("huggingface", documents, notes := Notes()).decode()
    assert list(notes) == ["Nested labels left out, as this format cannot hold them: 1"]


def test_a_project_keeps_them_once_it_is_asked_to(tmp_path):
    for town, nested in (("Bonn", True), ("Ulm", False)):
        (tmp_path / f"{town}.jsonl").write_text(court(town))
        spanseed.import_files(tmp_path / "project", [tmp_path / f"{town}.jsonl"], nested=nested)
    assert spanseed.export(tmp_path / "project", tmp_path / "out.jsonl")["labels"] == 4
    with pytest.raises(spanseed.SpanseedError, match="no label is ever lost"):
        preferences.set_nested(Project.open(tmp_path / "project"), on=False)


@pytest.mark.filterwarnings("ignore:Spans under a longer one")
@pytest.mark.parametrize(
    ("nested", "found"), [(True, ["Munich Court", "Munich"]), (False, ["Munich Court"])]
)
def test_a_model_finds_inner_mentions(tmp_path, nested, found):
    (tmp_path / "a.jsonl").write_text(
        "".join(map(court, ["Bonn", "Berlin", "Paris", "Rome", "Oslo"]))
    )
    options = {"encoder": SMALL_ENCODER, "method": "quick", "nested": nested}
    for _ in range(2):  # the second replaces the first
        spanseed.adapt(tmp_path / "a.jsonl", **options).save(tmp_path / "model")
    assert [
        e.text for e in spanseed.load(tmp_path / "model").tag("The Munich Court ruled on it .")
    ] == found
