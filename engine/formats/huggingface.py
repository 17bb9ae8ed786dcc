"""Hugging Face's token JSONL: a sentence a line, as `tokens` and `ner_tags`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TextIO

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import json_keys, json_rows
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.documents import from_words

WORD_KEYS = ("tokens", "words", "tokenized_text")
_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "entity_tags", "labels", "label", "tags")
_OTHER_LAYERS = re.compile("pos|chunk|dep|lemma|morph|feat", re.IGNORECASE)


def words_in(row: dict[str, Any]) -> list[Any] | None:
    fields = {key.strip().casefold(): value for key, value in row.items()}
    return next((fields[key] for key in WORD_KEYS if isinstance(fields.get(key), list)), None)


def is_row(row: dict[str, Any], options: ReadOptions) -> bool:
    """Where there is a text as well, the words count only if they have tags."""
    if (words := words_in(row)) is None:
        return False
    fields = {key.strip().casefold(): value for key, value in row.items()}
    has_text = isinstance(fields.get((options.column or "text").casefold()), str)
    key = _tag_key(row, words, options)
    tagged = key and (_are_tags(row[key], len(words)) or key.casefold() == "ner_tags")
    return bool(tagged) or not has_text


def document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    if options.labels and row.get("spans"):
        raise SpanseedError('"spans" need the "text" that their offsets count in')
    tokens = checked_words(json_rows.pop(row, *WORD_KEYS))
    key = _tag_key(row, tokens, options)
    labels: Any = row.pop(key) if key else None
    labelled = labels is not None and options.labels
    if labelled and (not isinstance(labels, list) or len(labels) != len(tokens)):
        raise SpanseedError(f"there must be one tag for each of the {len(tokens)} tokens")
    if labelled and not options.tags and tag_schemes.are_syntax(map(str, labels)):
        raise SpanseedError(
            f'"{key}" holds syntax, not entities; choose a key with --tags, or none'
        )
    if options.labels and not labelled:
        json_keys.refuse_unread_labels(row)

    kept = [number for number, token in enumerate(tokens) if token]
    notes.add("Blank tokens, skipped", len(tokens) - len(kept))
    words = tuple(tokens[number] for number in kept)
    mentions = (
        tag_schemes.to_mentions(_names([labels[n] for n in kept], options)) if labelled else ()
    )
    status = Status.CONFIRMED if labelled else Status.UNSEEN
    return replace(from_words([Example(words, mentions)] if words else [], status), columns=row)


def tags_in(rows: Iterable[dict[str, Any]], options: ReadOptions) -> frozenset[str]:
    """One row may be too few to tell the scheme by."""
    keyed = ((row, _tag_key(row, words_in(row) or [], options)) for row in rows)
    lists = (row[key] for row, key in keyed if key and isinstance(row[key], list))
    return frozenset(tag.strip() for tags in lists for tag in tags if isinstance(tag, str))


def checked_words(tokens: Any) -> list[str]:
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise SpanseedError('"tokens" must be a list of strings')
    return [re.sub(r"[\t\r\n]", " ", token.strip()) for token in tokens]


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """Every row has the same keys, as `datasets` needs."""
    for one in documents:
        for example in map(one.example_of, one.sentences):
            iob2 = tag_schemes.to_iob2(len(example.words), example.mentions)
            row = {"tokens": example.words, "ner_tags": iob2, "document": one.number}
            stream.write(json_rows.line_of(row))


def _tag_key(row: dict[str, Any], words: list[Any], options: ReadOptions) -> str | None:
    """One whose values look like entity tags goes before one that is only named so."""
    names = (options.tags.casefold(),) if options.tags else _TAG_KEYS
    keys = {key.strip().casefold(): key for key in row if row[key] is not None}
    named = [keys[name] for name in names if name in keys]
    named = [key for key in named if key.casefold() != "label" or isinstance(row[key], list)]
    others = [] if options.tags else [key for key in row if not _OTHER_LAYERS.search(key)]

    def holds_entities(key: str) -> bool:
        tags = row[key]
        if (
            not _are_tags(tags, len(words))
            or tags == words
            or tag_schemes.are_syntax(map(str, tags))
        ):
            return False
        return key in named or all(isinstance(t, str) and tag_schemes.is_tag(t) for t in tags)

    return next(filter(holds_entities, named + others), next(iter(named), None))


def _names(tags: list[Any], options: ReadOptions) -> list[str]:
    if not all(isinstance(tag, str | int | float) and str(tag).strip() for tag in tags):
        raise SpanseedError('a tag must be a name such as "B-Drug", or a number')
    if not options.tag_names and set(tags) == {"0"}:
        return ["O"] * len(tags)
    typed = [str(tag).strip() for tag in tags]
    if tag_schemes.mark_word_pieces(sample := options.seen_tags.union(typed)):
        raise SpanseedError(tag_schemes.WORD_PIECES)
    normalised = tag_schemes.normaliser(sample)
    return [tag_schemes.named(normalised(tag), options.tag_names) for tag in typed]


def _are_tags(value: Any, count: int) -> bool:
    is_flat = isinstance(value, list) and not any(isinstance(tag, list | dict) for tag in value)
    return is_flat and len(value) == count > 0
