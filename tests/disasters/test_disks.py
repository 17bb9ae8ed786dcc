"""A disk that is full or read-only, and files that are damaged."""

import ctypes
import os
import resource
import subprocess
import sys

import pytest

import spanseed
from spanseed.storage.project import DATABASE
from tests.helpers import SUPPORT, add_file, exported, jsonl, rows

_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS = 24, 1  # Linux's numbers, for prctl


@pytest.fixture(autouse=True)
def labelled(project, tmp_path, monkeypatch):
    add_file(project, "a.jsonl", jsonl(*SUPPORT))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more.txt").write_text("She took a tablet of zinc. " * 3000)


def command(*arguments, limited):
    words = [sys.executable, "-B", "-m", "spanseed", *map(str, arguments)]
    return subprocess.run(words, preexec_fn=limited, capture_output=True, text=True)


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def bound_by_permissions():
    if os.getuid() == 0:
        ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS)


def refusal(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(("room", "cause"), [(50_000, "too large"), (600_000, "disk is full")])
def test_an_import_that_fills_the_disk_changes_nothing(project, room, cause):
    assert cause in refusal(command("import", project.folder, "more.txt", limited=room_for(room)))
    assert exported(project, "all") == SUPPORT
    assert rows(project, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("name", ["out.conll", "out.xlsx", "out.zip"])
def test_an_export_that_fills_the_disk_leaves_the_old_file(tmp_path, name):
    (tmp_path / "many.jsonl").write_text(jsonl(*SUPPORT * 300))
    (tmp_path / name).write_text("old")
    before = set(tmp_path.iterdir())
    line = refusal(command("convert", "many.jsonl", name, limited=room_for(10_000)))
    assert line == f"Error: {name}: File too large"
    assert ((tmp_path / name).read_text(), set(tmp_path.iterdir())) == ("old", before)


def test_a_read_only_project_refuses_changes_and_can_be_exported(project, tmp_path):
    (project.folder / DATABASE).chmod(0o444)
    project.folder.chmod(0o555)
    refused = command("import", project.folder, "more.txt", limited=bound_by_permissions)
    command("export", project.folder, "out.jsonl", limited=bound_by_permissions)
    project.folder.chmod(0o755)
    assert "is read-only" in refusal(refused)
    assert (tmp_path / "out.jsonl").read_text() == jsonl(*SUPPORT)


@pytest.mark.parametrize("kept", [0.0, 0.01, 0.5])
def test_a_database_that_was_cut_short_is_left_as_it_is(project, kept):
    path = project.folder / DATABASE
    path.write_bytes(left := path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(spanseed.SpanseedError, match=r"damaged|not a spanseed database"):
        spanseed.import_files(project.folder, ["more.txt"])
    assert path.read_bytes() == left
