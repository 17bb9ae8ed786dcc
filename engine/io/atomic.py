"""Writing without ever leaving half a file, even if the process is killed or the power fails."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".partial-"
_SET_UP_SECONDS = 10


@contextmanager
def staged(target: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path, and move what is written there to `target` if no error occurs.

    Other files written in the same temporary folder move into the target's folder with it.
    With `durable`, they reach the disk before they move.
    """
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if durable:
            clear_leftovers(target.parent)
        with (
            tempfile.TemporaryDirectory(
                prefix=_PREFIX, dir=target.parent, ignore_cleanup_errors=True
            ) as name,
            FileLock(Path(name, "lock")),
        ):
            new, old = Path(name, "new"), Path(name, "old")
            new.mkdir()
            yield new / target.name
            if durable:
                _flush(new)
            for draft in list(new.iterdir()):
                if draft.is_dir() and (target.parent / draft.name).is_dir():
                    old.mkdir(exist_ok=True)
                    (target.parent / draft.name).rename(old / draft.name)
                draft.replace(target.parent / draft.name)
    except OSError as error:
        if error.errno and _PREFIX in str(error.filename or _PREFIX):
            raise OSError(error.errno, error.strerror, str(target)) from error
        raise


def clear_leftovers(folder: Path, *, sole_writer: bool = False) -> None:
    """Remove what killed processes were writing. A live one holds its lock."""
    for stage in folder.glob(f"{_PREFIX}*"):
        # "new" is made once the lock is held. A fresh folder may be just short of that.
        with suppress(OSError):  # which a lock's Timeout is too
            is_old = time.time() > stage.stat().st_mtime + _SET_UP_SECONDS
            if sole_writer or is_old or (stage / "new").is_dir():
                with FileLock(stage / "lock", timeout=0):
                    _put_back(stage / "old", folder)
                shutil.rmtree(stage)


def _put_back(replaced: Path, folder: Path) -> None:
    """A kill between two renames leaves the earlier folder with nothing in its place."""
    for earlier in replaced.glob("*"):
        if not (folder / earlier.name).exists():
            earlier.rename(folder / earlier.name)


def _flush(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as stream:
            os.fsync(stream)
