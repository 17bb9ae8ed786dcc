"""Folders and ZIP archives. Nothing is unpacked to disk, so no entry's name can lead anywhere."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from spanseed.engine.errors import InputError
from spanseed.engine.io.files import File, check_size

MAX_UNPACKED_MEGABYTES = 5000
MAX_FILES = 500_000
MAX_NESTING = 3  # of archives


class _Allowance:
    """Shared by all the archives in one, which could otherwise multiply it."""

    def __init__(self) -> None:
        self.size, self.files = MAX_UNPACKED_MEGABYTES * 2**20, MAX_FILES

    def spend(self, name: str, *, size: int, files: int) -> None:
        self.size, self.files = self.size - size, self.files - files
        if self.size < 0 or self.files < 0:
            limit = f"{MAX_UNPACKED_MEGABYTES:,} MB" if self.size < 0 else f"{MAX_FILES:,} files"
            raise InputError(name, None, f"holds over {limit}; split it into parts")


def is_bundle(file: File) -> bool:
    return _is_folder(file) or file.suffix == ".zip"


def members(bundle: File) -> Iterator[File]:
    """All the files in it, by name, but for hidden ones. Each can be read until the next comes."""
    return _members(bundle, _Allowance(), MAX_NESTING)


def with_companions(files: Sequence[File]) -> list[File]:
    """Each brat file takes in the .txt of its name, which then is no document by itself."""
    texts = {file.name[:-4]: file for file in files if file.suffix == ".txt"}
    annotated = {file.name[:-4] for file in files if file.suffix == ".ann"}
    return [
        replace(file, companion=texts.get(file.name[:-4]) or _text_beside(file))
        if file.suffix == ".ann"
        else file
        for file in files
        if not (file.suffix == ".txt" and file.name[:-4] in annotated)
    ]


def _text_beside(file: File) -> File | None:
    paths = [file.path.with_suffix(suffix) for suffix in (".txt", ".TXT")] if file.path else []
    return next((File.at(path) for path in paths if path.is_file()), None)


def _members(bundle: File, allowance: _Allowance, depth: int) -> Iterator[File]:
    if bundle.path and _is_folder(bundle):
        yield from _opened(_in_folder(bundle, bundle.path, allowance), allowance, depth)
        return
    if not depth:
        raise InputError(bundle.name, None, f"archives lie over {MAX_NESTING} deep; unpack them")
    # Seeking in a packed file would unpack it anew each time.
    with bundle.open() if depth == MAX_NESTING else io.BytesIO(bundle.data()) as stream:
        try:
            archive = ZipFile(stream)
        except (BadZipFile, ValueError, NotImplementedError):
            raise InputError(bundle.name, None, "is damaged, or is no ZIP archive") from None
        yield from _opened(_in_archive(bundle, archive, allowance), allowance, depth - 1)


def _opened(files: Iterable[File], allowance: _Allowance, depth: int) -> Iterator[File]:
    for file in with_companions(sorted(files, key=_natural_order)):
        yield from _members(file, allowance, depth) if file.suffix == ".zip" else [file]


def _in_folder(bundle: File, folder: Path, allowance: _Allowance) -> Iterator[File]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        allowance.spend(bundle.name, size=0, files=len(names))
        for path in (Path(parent, name) for name in names if not _is_hidden(name)):
            if path.is_file():
                inner = path.relative_to(folder).as_posix().encode(errors="replace").decode()
                yield File(str(path), f"{bundle.source}/{inner}", partial(_open_path, path), path)


def _open_path(path: Path) -> io.BufferedReader:
    """Only a file that is read needs to be within the limit."""
    check_size(str(path), path.stat().st_size)
    return path.open("rb")


def _in_archive(bundle: File, archive: ZipFile, allowance: _Allowance) -> Iterator[File]:
    entries = archive.infolist()
    allowance.spend(bundle.name, size=sum(e.file_size for e in entries), files=len(entries))
    for entry in entries:
        inner = entry.filename.replace("\\", "/")
        if inner.endswith("/") or any(map(_is_hidden, PurePosixPath(inner).parts)):
            continue
        if entry.flag_bits & 1:
            raise InputError(bundle.name, None, "is locked with a password; unpack it first")
        name = f"{bundle.name}/{inner}"
        check_size(name, entry.file_size)
        yield File(name, f"{bundle.source}/{inner}", partial(archive.open, entry))


def _is_folder(file: File) -> bool:
    return file.path is not None and file.path.is_dir()


def _is_hidden(name: str) -> bool:
    """Also what Finder, Explorer, brat and an open Office program leave beside the real files."""
    leftovers = ("__MACOSX", "Thumbs.db", "desktop.ini", "annotation.conf")
    return name != ".." and (name.startswith((".", "~$")) or name in leftovers)


def _natural_order(file: File) -> tuple[str, str]:
    """Report 2 comes before Report 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), file.name.casefold()), file.name
