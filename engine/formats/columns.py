"""Writing out whatever came with a document."""

from collections.abc import Container
from typing import Any

from spanseed.engine.records import Document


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
