"""Bytes in and out: decoding what users bring, and writing without leaving half a file."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from spanseed.engine.errors import InputError

MAX_FILE_MEGABYTES = 200

# What Notepad and Excel write. Given every code page, the detector takes French for Latvian.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp1251", "cp932", "cp949", "gb18030"]


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_MEGABYTES * 2**20:
        raise InputError(str(path), None, f"over {MAX_FILE_MEGABYTES} MB; split it into parts")
    return path.read_bytes()


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    if not data:
        return ""
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    )
    try:
        return data.decode(encoding or "").removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        line = (
            data.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else None
        )
        kind = f"{encoding} text" if encoding else "text"
        raise InputError(source, line, f"cannot be read as {kind}; save it as UTF-8") from None


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write a file or folder to. It takes the target's place only if all goes well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
    try:
        yield stage / "new"
        if target.is_dir() and (stage / "new").is_dir():
            target.rename(stage / "old")
        (stage / "new").replace(target)
    finally:
        shutil.rmtree(stage)


def typed_path(text: str) -> Path:
    """With ~ spelt out. `Path.expanduser` would raise for a ~name that is no account's."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
