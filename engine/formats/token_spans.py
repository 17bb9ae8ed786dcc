"""JSON with entities that count words, such as GLiNER's and SpERT's."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from spanseed.engine.errors import Question, SpanseedError
from spanseed.engine.formats import huggingface, json_keys, json_rows, json_spans, offsets
from spanseed.engine.formats.options import WORD_UNITS, OffsetUnit, ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status
from spanseed.engine.text.documents import from_words


def with_unit(sample: Iterable[dict[str, Any]], options: ReadOptions) -> ReadOptions:
    """Whether spans count words is a matter for the whole file, as one row may fit both ways.

    They do if all lie within the number of words, and as characters some would cut a word.
    """
    counting_words = None
    for row in sample if options.labels and not options.offsets else ():
        text = next(filter(None, map(row.get, options.text_names)), None)
        key = None if "spans" in row else _key(row, options)
        if not key or key == "label" or not isinstance(text, str):  # doccano counts characters
            continue
        with suppress(SpanseedError):  # it is reported with its line, in its turn
            claims, words = json_spans.claims(row[key]), huggingface.words_in(row) or text.split()
            if any(claim.quote or claim.span.end > len(words) for claim in claims):
                return options
            if offsets.cut_words(text, claims):
                counting_words = row
    if counting_words is None:
        return options
    items = counting_words[_key(counting_words, options) or ""]
    if huggingface.words_in(counting_words) and (unit := _evident_unit(counting_words, items)):
        return replace(options, offsets=unit)
    raise SpanseedError(
        "the offsets seem to count words; say how (--offsets words, words-inclusive or codepoints)",
        Question("offsets", (*WORD_UNITS, "codepoints")),
    )


def is_row(row: dict[str, Any], options: ReadOptions) -> bool:
    """Where there is a text as well, spans count its characters by default."""
    words = huggingface.words_in(row)
    if not (words and all(isinstance(word, str) for word in words) and _key(row, options)):
        return False
    return not isinstance(row.get(options.column or "text"), str) or options.offsets in WORD_UNITS


def document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    items = row.pop(_key(row, options) or "")
    unit = options.offsets or _evident_unit(row, items)
    words = [
        word or "_"
        for word in huggingface.checked_words(json_rows.pop(row, *huggingface.WORD_KEYS))
    ]
    row.pop(options.column or "text", None)
    made = from_words(
        [Example(tuple(words))], Status.CONFIRMED if options.labels else Status.UNSEEN
    )
    claims = list(map(json_spans.claim, items)) if options.labels else []
    if claims and unit not in WORD_UNITS:
        raise SpanseedError(
            "its spans count words; say whether an end is the last one (--offsets words-inclusive) "
            "or the one after it (--offsets words)",
            Question("offsets", WORD_UNITS),
        )
    (sentence,) = made.sentences
    spans = [offsets.in_words(sentence.words, c.span, inclusive=unit != "words") for c in claims]
    kept = offsets.without_overlaps(made.text, spans, row, options, notes)
    return replace(made, sentences=(replace(sentence, spans=tuple(kept)),), columns=row)


def _key(row: dict[str, Any], options: ReadOptions) -> str | None:
    chosen = [options.tags] if options.tags and options.tags in row else []
    keys = json_keys.with_spans(row, options) or [k for k in chosen if json_keys.are_spans(row[k])]
    return next(iter(keys), None)


def _evident_unit(row: dict[str, Any], items: list[Any]) -> OffsetUnit | None:
    if "tokenized_text" in row:  # GLiNER's
        return "words-inclusive"
    return "words" if all(isinstance(item, dict) and "type" in item for item in items) else None
