"""Writing doccano's JSONL, by code points as its importer counts. `jsonl` reads it."""

from collections.abc import Iterable
from typing import TextIO

from spanseed.engine.formats import json_rows, json_spans
from spanseed.engine.formats.columns import beside
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_OWN_KEYS = (*json_spans.TELLING_KEYS, "label")


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    for document in documents:
        label = [[span.start, span.end, span.label] for span in document.spans]
        row = {"text": document.text, "label": label}
        stream.write(json_rows.line_of(row | beside(document, _OWN_KEYS)))
