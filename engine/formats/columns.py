"""Whatever came with a document: its id and title, and writing it all out."""

from collections.abc import Container, Mapping
from typing import Any

from spanseed.engine.records import Document

_ID_NAMES = ("id", "pmid", "doc_id", "document_id", "case_id", "report_id", "doi", "case", "number")
_TITLE_NAMES = ("title", "subject", "name", "file")


def own_id(columns: Mapping[str, Any]) -> str:
    """The id that the source gave a document, or ""."""
    fields = _fields(columns)
    others = (name for name in fields if name.endswith("_id"))
    return next((fields[name] for name in (*_ID_NAMES, *others) if name in fields), "")


def title_of(columns: Mapping[str, Any], source: str, number: int, *, alone: bool) -> str:
    """What to call a document. `alone` says that its file has no other."""
    fields = _fields(columns)
    title = next((fields[name] for name in _TITLE_NAMES if name in fields), "")
    named = " · ".join(filter(None, [own_id(columns), title]))
    return named[:200] or (source if alone else f"{source}, document {number}")


def _fields(columns: Mapping[str, Any]) -> dict[str, str]:
    plain = ((name, str(v).strip()) for name, v in columns.items() if isinstance(v, str | int))
    return {"_".join(name.casefold().split()): value for name, value in plain if value}


def renamed(document: Document, taken: Container[str]) -> dict[str, Any]:
    """Its columns. One whose name the format has `taken` gets `_column` added."""
    columns = {}
    for name, value in document.columns.items():
        free = name
        while free.casefold() in taken or (free != name and free in document.columns):
            free += "_column"
        columns[free] = value
    return columns


def beside(document: Document, taken: Container[str]) -> dict[str, Any]:
    """Its columns, and for an excerpt, where that comes from."""
    if document.excerpt_start is None:
        return renamed(document, taken)
    place = {
        "source": document.source,
        "document": document.number,
        "start": document.excerpt_start,
    }
    return renamed(document, taken) | {"excerpt_of": place}
