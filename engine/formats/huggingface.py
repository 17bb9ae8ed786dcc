"""Hugging Face's token JSONL: a sentence a line, as `tokens` and `ner_tags`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TextIO

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import json_rows
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.documents import from_words

_WORD_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "tags", "labels", "ner")


def is_row(row: dict[str, Any], options: ReadOptions) -> bool:
    """Where there is a text as well, the words count only if they have tags."""
    fields = {key.strip().casefold(): value for key, value in row.items()}
    words = next((fields[key] for key in _WORD_KEYS if isinstance(fields.get(key), list)), None)
    if words is None:
        return False
    has_text = isinstance(fields.get((options.column or "text").casefold()), str)
    tagged = any(_are_tags(fields.get(key), len(words)) for key in _TAG_KEYS)
    return tagged or not has_text or isinstance(fields.get("ner_tags"), list)


def document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    if options.labels and row.get("spans"):
        raise SpanseedError('"spans" need the "text" that their offsets count in')
    tokens, labels = json_rows.pop(row, *_WORD_KEYS), json_rows.pop(row, *_TAG_KEYS)
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise SpanseedError('"tokens" must be a list of strings')
    labelled = labels is not None and options.labels
    if labelled and (not isinstance(labels, list) or len(labels) != len(tokens)):
        raise SpanseedError(f"there must be one tag for each of the {len(tokens)} tokens")

    kept = [number for number, token in enumerate(tokens) if token.strip()]
    notes.add("Blank tokens, skipped", len(tokens) - len(kept))
    words = tuple(re.sub(r"[\t\r\n]", " ", tokens[number].strip()) for number in kept)
    mentions = (
        tag_schemes.to_mentions([_name(labels[n], options) for n in kept]) if labelled else ()
    )
    status = Status.CONFIRMED if labelled else Status.UNSEEN
    return replace(from_words([Example(words, mentions)] if words else [], status), columns=row)


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """Every row has the same keys, as `datasets` needs."""
    for one in documents:
        for example in map(one.example_of, one.sentences):
            iob2 = tag_schemes.to_iob2(len(example.words), example.mentions)
            row = {"tokens": example.words, "ner_tags": iob2, "document": one.number}
            stream.write(json_rows.line_of(row))


def _name(tag: Any, options: ReadOptions) -> str:
    if not isinstance(tag, str | int | float) or not str(tag).strip():
        raise SpanseedError('a tag must be a name such as "B-Drug", or a number')
    return tag_schemes.named(str(tag).strip(), options.tag_names)


def _are_tags(value: Any, count: int) -> bool:
    is_flat = isinstance(value, list) and not any(isinstance(tag, list | dict) for tag in value)
    return is_flat and len(value) == count > 0
