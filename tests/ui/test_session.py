import subprocess
from pathlib import Path

import playwright

NODE = Path(playwright.__file__).with_name("driver") / "node"  # so that none need be installed


def test_the_editors_state():
    subprocess.run([NODE, "--test", Path(__file__).with_name("session.test.mjs")], check=True)
