"""Finds `engine`, `storage` and `ui` in a clone whose symbolic links became plain files."""

import sys
from pathlib import Path

if Path(__file__).with_name("engine").is_file():  # as Git on Windows leaves it
    sys.modules["spanseed"].__path__.append(str(Path(__file__).parents[1]))
