"""A file that a user brings, wherever it lies, read a little at a time."""

import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import dropwhile
from pathlib import Path, PurePath
from typing import IO, Self
from zipfile import BadZipFile

import chardet

from spanseed.engine.errors import InputError

MAX_FILE_MEGABYTES = 1000
MAX_DOCUMENT_CHARACTERS = 50_000_000
TOO_LONG = f"over {MAX_DOCUMENT_CHARACTERS:,} characters in one piece; split it into parts"

# What Notepad and Excel write. Given every code page, the detector takes French for Latvian.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp1251", "cp932", "cp949", "gb18030"]
_BLOCK = 2**17


@dataclass(frozen=True)
class File:
    name: str  # for messages: as it was typed, and inside any folder or archive
    source: str  # for the project: without the folders that lie above what was imported
    opener: Callable[[], IO[bytes]]
    path: Path | None = None
    companion: "File | None" = None  # the text that a brat file annotates

    @classmethod
    def at(cls, path: Path) -> Self:
        """A file or a folder."""
        check_size(str(path), path.stat().st_size)
        source = (path.name or path.resolve().name).encode(errors="replace").decode()
        return cls(str(path), source, lambda: path.open("rb"), path)

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, PurePath(name).name, partial(io.BytesIO, data))

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (BadZipFile, EOFError, NotImplementedError, lzma.LZMAError, zlib.error) as error:
            raise InputError(self.name, None, f"cannot be unpacked ({error})") from None

    def data(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def digest(self, salt: str = "") -> str:
        digest = hashlib.sha256()
        for file in filter(None, [self, self.companion]):
            for block in file._blocks():
                digest.update(block)
        digest.update(salt.encode(errors="replace"))
        return digest.hexdigest()

    def pieces(self, encoding: str | None, size: int = _BLOCK) -> Iterator[str]:
        """The text as it is: each line with its ending, and a longer one in pieces of `size`."""
        encoding, line = encoding or self._encoding or "", 1
        with self.open() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding, newline="")
                piece = text.readline(size).removeprefix("\ufeff")
                while piece:
                    line += piece[-1] in "\r\n"
                    yield piece
                    piece = text.readline(size)
            except (LookupError, UnicodeError) as error:
                cause = f"cannot be read as {f'{encoding} ' * bool(encoding)}text; save it as UTF-8"
                if not isinstance(error, UnicodeDecodeError):
                    raise InputError(self.name, None, cause) from None
                line += error.object.count(b"\n", 0, error.start)
                raise InputError(self.name, line, cause) from None

    def lines(self, encoding: str | None) -> Iterator[str]:
        for number, line in enumerate(self.pieces(encoding, MAX_DOCUMENT_CHARACTERS + 1), 1):
            if len(line) > MAX_DOCUMENT_CHARACTERS:
                raise InputError(self.name, number, TOO_LONG)
            yield line

    def text(self, encoding: str | None) -> str:
        text = self.head(encoding, MAX_DOCUMENT_CHARACTERS + 1)
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(self.name, None, TOO_LONG)
        return text

    def head(self, encoding: str | None, size: int = _BLOCK) -> str:
        """About the first `size` characters, to tell a file's layout by."""
        taken = []
        for piece in self.pieces(encoding):
            taken.append(piece)
            if (size := size - len(piece)) <= 0:
                break
        return "".join(taken)

    @cached_property
    def _encoding(self) -> str | None:
        """Plain ASCII says nothing about the encoding, so the sample starts where that ends."""
        telling = dropwhile(lambda block: block.isascii() and 0 not in block, self._blocks())
        sample = next(telling, b"") + next(telling, b"")
        found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=_ENCODINGS)
        return found["encoding"] if sample else "utf-8"

    def _blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, _BLOCK), b"")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_MEGABYTES * 2**20:
        raise InputError(name, None, f"over {MAX_FILE_MEGABYTES:,} MB; split it into parts")


def typed_path(text: str) -> Path:
    """With ~ spelt out. `Path.expanduser` would raise for a ~name that is no account's."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
