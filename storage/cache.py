"""A project's `cache` folder. All of it can be made again, so a bad file counts as missing."""

import json
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from spanseed.engine.io.atomic import staged
from spanseed.storage.project import Project

MAX_STATE_MEGABYTES = 250

# How the server and the live worker tell each other things without a write lock on the database.
Note = Literal[
    "awake",
    "upcoming",
    "ranking",
    "status",
    "report-wanted",
    "report",
    "device",
    "page",
    "preview-wanted",
    "preview",
    "links-wanted",
    "links-problem",
]


def write_note(project: Project, note: Note, value: Any) -> None:
    with suppress(OSError):
        project.cache_folder.mkdir(exist_ok=True)  # this fails once the project has been deleted
        with staged(project.cache_folder / f"{note}.json", durable=False) as draft:
            draft.write_text(json.dumps(value), "utf-8")


def read_note(project: Project, note: Note, default: Any = None) -> Any:
    try:
        return json.loads((project.cache_folder / f"{note}.json").read_bytes())
    except (OSError, ValueError):
        return default


class StateCache:
    """The encoder's states by key, on disk and in memory. The least recently used make room."""

    def __init__(self, folder: Path, megabytes: float = MAX_STATE_MEGABYTES) -> None:
        self._folder, self._room = folder, megabytes * 10**6
        self._folder.mkdir(parents=True, exist_ok=True)
        files = sorted(
            (f.stat().st_mtime, f.stem, f.stat().st_size) for f in self._folder.iterdir()
        )
        self._sizes = OrderedDict((key, size) for _, key, size in files)
        self._used = sum(self._sizes.values())
        self._loaded: dict[str, NDArray[np.float16]] = {}

    def get(self, key: str) -> NDArray[np.float16] | None:
        if key not in self._sizes:
            return None
        self._sizes.move_to_end(key)
        if key not in self._loaded:
            with suppress(OSError, ValueError, EOFError):
                self._loaded[key] = np.load(self._folder / f"{key}.npy")
        return self._loaded.get(key)

    def __setitem__(self, key: str, states: NDArray[np.float16]) -> None:
        size = states.nbytes + 128  # the header
        self._used += size - self._sizes.pop(key, 0)
        while self._used > self._room and self._sizes:
            oldest, freed = self._sizes.popitem(last=False)
            self._used -= freed
            self._loaded.pop(oldest, None)
            (self._folder / f"{oldest}.npy").unlink(missing_ok=True)
        self._sizes[key], self._loaded[key] = size, states
        with suppress(OSError):  # on a full disk, memory alone will do
            np.save(self._folder / f"{key}.npy", states)
