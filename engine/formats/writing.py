"""Writing documents in any format: whole, or split for training."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TextIO

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import (
    brat,
    conll,
    doccano,
    entity_table,
    huggingface,
    jsonl,
    label_studio,
    parquet,
    prodigy,
    pubtator,
    reading_copy,
)
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Status
from spanseed.engine.text.documents import flattened
from spanseed.engine.text.tag_schemes import check_distinct, tag_name

UNCONFIRMED = "Sentences that nobody confirmed, which this format cannot mark"


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[Iterable[Document], Path, Notes], None]
    marks_unreviewed: bool = False
    spaces_in_names: bool = True
    holds_nested: bool = True
    holds_concepts: bool = False
    escapes_nul: bool = True  # a bare NUL makes a text file pass for binary, or for UTF-16


def _as_text(
    write: Callable[[Iterable[Document], TextIO, Notes], None],
    documents: Iterable[Document],
    path: Path,
    notes: Notes,
) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        write(documents, stream, notes)


def _text(
    suffix: str, write: Callable[[Iterable[Document], TextIO, Notes], None], **traits: bool
) -> Format:
    return Format(suffix, partial(_as_text, write), **traits)


_OURS = {"marks_unreviewed": True, "holds_concepts": True}
_TO_READ = {"marks_unreviewed": True, "escapes_nul": False}
# Of those with the same suffix, the first is meant unless another is named.
FORMATS = {
    "conll": _text(".conll", conll.write, spaces_in_names=False, escapes_nul=False),
    "jsonl": _text(".jsonl", jsonl.write, **_OURS),
    "parquet": Format(".parquet", parquet.write, **_OURS),
    "xlsx": Format(".xlsx", entity_table.write_workbook, **_OURS),
    "csv": Format(".csv", entity_table.write_csv, **_OURS, escapes_nul=False),
    "huggingface": _text(".jsonl", huggingface.write, spaces_in_names=False, holds_nested=False),
    "prodigy": _text(".jsonl", prodigy.write, **_OURS),
    "doccano": _text(".jsonl", doccano.write),
    "label-studio": _text(".json", label_studio.write, marks_unreviewed=True),
    "brat": Format(
        ".zip", brat.write, spaces_in_names=False, escapes_nul=False, holds_concepts=True
    ),
    "pubtator": _text(".pubtator", pubtator.write, escapes_nul=False, holds_concepts=True),
    "html": _text(".html", reading_copy.write_html, **_TO_READ, holds_nested=False),
    "docx": Format(".docx", reading_copy.write_word, **_TO_READ, holds_nested=False),
    "text": _text(".txt", reading_copy.write_text, **_TO_READ),
}
_BY_SUFFIX = {one.suffix: one for one in reversed(FORMATS.values())} | {".ann": FORMATS["brat"]}


def format_for(path: Path, name: str | None) -> Format:
    if name and name not in FORMATS:
        raise SpanseedError(f"Unknown format “{name}”; use one of {', '.join(FORMATS)}.")
    if found := FORMATS[name] if name else _BY_SUFFIX.get(path.suffix.lower()):
        return found
    kinds = ", ".join(sorted(_BY_SUFFIX))
    raise InputError(str(path), None, f"unknown kind of file; use one of {kinds}, or --format")


def write(documents: Iterable[Document], path: Path, name: str | None, notes: Notes) -> None:
    write_all({path: documents}, name, notes)


def write_all(files: Mapping[Path, Iterable[Document]], name: str | None, notes: Notes) -> None:
    """All of these files, which lie in one folder, or none."""
    first = next(iter(files))
    chosen = format_for(first, name)
    for path in files:
        _check_free(path, chosen)
    with staged(first) as draft:
        for path, documents in files.items():
            chosen.write(_watched(documents, chosen, notes), draft.with_name(path.name), notes)


def _check_free(path: Path, chosen: Format) -> None:
    is_brat = chosen is FORMATS["brat"]
    if path.is_dir() and (not is_brat or any(path.iterdir())):
        raise InputError(str(path), None, f"is a folder; name a new {'one' if is_brat else 'file'}")
    text = path.with_suffix(".txt")
    if is_brat and path.suffix.lower() == ".ann" and text.exists() and not path.exists():
        raise InputError(str(text), None, "would be replaced by brat's text; choose another name")


def _watched(documents: Iterable[Document], chosen: Format, notes: Notes) -> Iterator[Document]:
    """Notes what the format cannot hold."""
    labels: set[str] = set()
    unconfirmed = 0
    for document in documents:
        labels.update(span.label for span in document.spans)
        unconfirmed += sum(s.status is not Status.CONFIRMED for s in document.sentences)
        notes.at = None
        if not chosen.escapes_nul and (count := document.text.count("\0")):
            notes.add("NUL characters, written as \ufffd", count)
            document = replace(document, text=document.text.replace("\0", "\ufffd"))
        yield document if chosen.holds_nested else flattened(document, notes)
    notes.at = None
    if labels and not chosen.marks_unreviewed:
        notes.add(UNCONFIRMED, unconfirmed)
    if not chosen.spaces_in_names:
        check_distinct(sorted(labels))
        notes.add("Type names written with _ for spaces", sum(n != tag_name(n) for n in labels))
