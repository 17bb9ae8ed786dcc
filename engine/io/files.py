"""A file that a user brings, wherever it lies, read a little at a time."""

import errno
import hashlib
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Self
from zipfile import BadZipFile

import chardet

from spanseed.engine.errors import InputError

MAX_FILE_MEGABYTES = 1000
MAX_DOCUMENT_CHARACTERS = 50_000_000
TOO_LONG = f"over {MAX_DOCUMENT_CHARACTERS:,} characters in one piece; split it into parts"

_DETECTED_BYTES = 2**22
# On a few lines the detector cannot tell Spanish from Polish, and the first is the commoner.
_WESTERN, _WESTERN_LEAD = "Windows-1252", 0.025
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
            with self._opened() as stream:
                yield stream
        except (BadZipFile, EOFError, NotImplementedError, lzma.LZMAError, zlib.error) as error:
            raise InputError(self.name, None, f"cannot be unpacked ({error})") from None

    def _opened(self) -> IO[bytes]:
        try:
            return self.opener()
        except (ValueError, OSError) as error:  # an archive's entry may point outside it
            if self.path or getattr(error, "errno", errno.EINVAL) != errno.EINVAL:
                raise
            raise BadZipFile(error) from None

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
        encoding, line = encoding or self.encoding or "", 1
        with self.open() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding, newline="")
                piece = text.readline(size).removeprefix("\ufeff")
                while piece:
                    line += piece[-1] in "\r\n"
                    yield piece
                    piece = text.readline(size)
            except (LookupError, UnicodeError) as error:
                cause = f"cannot be read as {f'{encoding} text' if encoding else 'text'}; "
                cause += "save it as UTF-8, or see --encoding"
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
    def encoding(self) -> str | None:
        """What its beginning seems to be in. None if that is no text at all."""
        with self.open() as stream:
            head = stream.read(_DETECTED_BYTES)
        if _is_meant_as_utf8(head):
            return "utf-8"
        guesses = chardet.detect_all(
            head,
            True,
            max_bytes=len(head),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            prefer_superset=True,
        )
        best = max(
            guesses, key=lambda g: g["confidence"] + _WESTERN_LEAD * (g["encoding"] == _WESTERN)
        )
        return best["encoding"]

    @property
    def is_unicode(self) -> bool:
        """If not, its encoding is a guess."""
        return (self.encoding or "").lower().startswith("utf")

    def _blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, _BLOCK), b"")


def _is_meant_as_utf8(data: bytes) -> bool:
    """A stray byte must be named as a fault. The detector would garble all the rest instead."""
    text = data.decode(errors="ignore")
    stray = len(data) - len(text.encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii >= 2 * stray and (beyond_ascii > 0 or 0 not in data)


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_MEGABYTES * 2**20:
        raise InputError(name, None, f"over {MAX_FILE_MEGABYTES:,} MB; split it into parts")


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def typed_path(text: str) -> Path:
    """With ~ spelt out. `Path.expanduser` would raise for a ~name that is no account's."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
