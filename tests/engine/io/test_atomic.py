import subprocess
import sys

from spanseed.engine.io.atomic import staged

KILLED = """import os, sys, pathlib, spanseed.engine.io.atomic as staging
with staging.staged(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(1)"""


def test_what_a_killed_writer_left_goes_but_a_live_ones_draft_stays(tmp_path):
    with staged(tmp_path / "slow") as slow:
        slow.write_text("whole")
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "killed"])
        assert len(list(tmp_path.iterdir())) == 2
        with staged(tmp_path / "quick") as quick:
            quick.write_text("whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["quick", "slow"]
