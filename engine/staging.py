"""Writing without ever leaving half a file, even if the process is killed or the power fails."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PREFIX = ".partial-"


@contextmanager
def staged(target: Path, *, durable: bool = True) -> Iterator[Path]:
    """A path to write a file or folder to. It takes the target's place only if all goes well.

    So does anything that is written beside it.
    """
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=target.parent) as name:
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


def clear_leftovers(folder: Path) -> None:
    """Remove what killed processes were writing. Only the folder's sole writer may call this."""
    for stage in folder.glob(f"{_PREFIX}*"):
        shutil.rmtree(stage, ignore_errors=True)


def _flush(folder: Path) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as stream:
            os.fsync(stream)
