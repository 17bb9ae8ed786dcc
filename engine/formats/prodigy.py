"""Writing Prodigy's JSONL. `jsonl` reads it."""

from collections.abc import Iterable
from typing import Any, TextIO

from spanseed.engine.formats import json_rows, json_spans
from spanseed.engine.formats.columns import beside
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, word_range

_OWN_KEYS = (*json_spans.TELLING_KEYS, "tokens")


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """With our words as its tokens, since Prodigy refuses a span that ends inside a token."""
    for document in documents:
        text, words = document.text, [w for sentence in document.sentences for w in sentence.words]
        row: dict[str, Any] = {"text": text}
        row["tokens"] = [
            {"text": text[a:b], "start": a, "end": b, "id": n, "ws": text[b : b + 1].isspace()}
            for n, (a, b) in enumerate(words)
        ]
        if not document.unseen:
            row["spans"] = [
                json_spans.dump(span) | {"token_start": first, "token_end": end - 1}
                for span in document.spans
                for first, end in [word_range(words, span.start, span.end)]
            ]
        if document.confirmed:
            row["answer"] = "accept"
        elif not document.unseen:
            row |= json_spans.unreviewed(document)
        stream.write(json_rows.line_of(row | beside(document, _OWN_KEYS)))
