"""Folders and archives, and the limits on them."""

import pytest

from spanseed.engine import formats
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import bundles
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from tests.helpers import marked, parse, zipped

ENTRIES = {
    "10.txt": "Ten.",
    "2.TXT": "Two.",
    "deep/a.txt": "Took zinc.",
    "deep/a.ann": "T1\tDrug 5 9\tzinc\n",
    "empty.txt": "",
    "more.zip": zipped({"t.csv": "text\nRow."}),
    "photo.jpg": "x",
    "__MACOSX/._2.TXT": "\0",
    "~$open.docx": "x",
}


@pytest.mark.parametrize("name", ["in", "in.zip"])
def test_all_that_is_readable_is_read_in_order_and_the_rest_is_reported(tmp_path, name):
    (tmp_path / "in.zip").write_bytes(zipped(ENTRIES))
    for inner, content in ENTRIES.items():
        path = tmp_path / "in" / inner
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    notes = Notes()
    found = list(formats.read(tmp_path / name, ReadOptions(), notes))
    assert list(map(marked, found)) == ["Two.", "Ten.", "Took [zinc|Drug].", "Row."]
    assert found[-1].source == f"{name}/more.zip/t.csv"
    assert notes.counts == {"Skipped as it holds no text": 1, "Files of other kinds, skipped": 1}


def test_a_fault_names_the_file_inside():
    with pytest.raises(SpanseedError, match=r"a\.zip/d/b\.jsonl, line 2"):
        parse("a.zip", zipped({"d/b.jsonl": '{"text": "a"}\n{'}))


def test_no_name_leads_out_of_a_folder(tmp_path):
    found = parse("a.zip", zipped({"../up.txt": "Up.", f"{tmp_path}/root.txt": "Root."}))
    assert sorted(made.text for made in found) == ["Root.", "Up."]
    formats.write(found, tmp_path / "out" / "brat", "brat", Notes())
    assert {path.parent for path in tmp_path.rglob("*.txt")} == {tmp_path / "out" / "brat"}


def test_archives_may_nest_only_so_deep():
    data = zipped({"a.txt": "Found."})
    for _ in range(bundles.MAX_NESTING - 1):
        data = zipped({"a.zip": data})
    assert parse("a.zip", data)[0].text == "Found."
    with pytest.raises(SpanseedError, match="over 3 deep"):
        parse("a.zip", zipped({"a.zip": data}))


@pytest.mark.parametrize(("limit", "value"), [("MAX_UNPACKED_MEGABYTES", 1), ("MAX_FILES", 3)])
def test_inner_archives_share_one_allowance(monkeypatch, limit, value):
    monkeypatch.setattr(bundles, limit, value)
    inner = zipped({"a.txt": "a" + " " * 600_000})
    assert len(parse("a.zip", zipped({"1.zip": inner}))) == 1
    with pytest.raises(SpanseedError, match=f"holds over {value} "):
        parse("a.zip", zipped({"1.zip": inner, "2.zip": inner}))
