"""A real local Ray."""

import json
import sys
from contextlib import suppress
from datetime import date

import psutil
import pyarrow
import pyarrow.parquet

import spanseed
from tests.helpers import SMALL_ENCODER, SUPPORT, eventually, jsonl, rows, shown

DRUGS = ["metformin", "heparin", "codeine"]
ROWS = [
    {"id": 900 - n, "seen": date(2020, 1, 1), "text": f"She took {DRUGS[n % 3]} on day {n}. Fine."}
    for n in range(400)
]


def watched(command):
    """The addresses that the command's processes had open, and what those processes were."""
    process, hosts, commands = psutil.Popen(command), set(), set()

    def look():
        with suppress(psutil.Error):
            for one in [process, *process.children(recursive=True)]:
                commands.add(" ".join(one.cmdline()))
                ends = (end for link in one.net_connections() for end in (link.laddr, link.raddr))
                hosts.update(end.ip.removeprefix("::ffff:") for end in ends if end)
        return process.poll() is not None

    eventually(look, seconds=400, pause=0.3)
    assert process.returncode == 0
    return hosts, commands


def test_two_workers_give_what_the_plain_command_does(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "support.jsonl").write_text(jsonl(*SUPPORT))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), "texts.parquet")
    model = spanseed.adapt(
        "support.jsonl", encoder=SMALL_ENCODER, device="cpu", settings={"steps": 0}
    )
    model.save("model")
    model.tag_file("texts.parquet", "plain.jsonl")

    arguments = "tag model texts.parquet --out ray.jsonl --device cpu --ray --workers 2"
    hosts, commands = watched([sys.executable, "-m", "spanseed", *arguments.split()])
    assert hosts == {"127.0.0.1"}
    assert not any("dashboard.py" in command for command in commands)
    lines = (tmp_path / "ray.jsonl").read_text()
    assert lines == (tmp_path / "plain.jsonl").read_text()
    assert [json.loads(line)["id"] for line in lines.splitlines()] == [row["id"] for row in ROWS]

    spanseed.import_files(project.folder, ["ray.jsonl"])
    assert shown(project, 1).startswith("She took [metformin|Drug?]")
    assert rows(project, "SELECT * FROM revisions") == []
