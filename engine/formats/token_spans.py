"""JSON with words, and entities that count those words: GLiNER's and SpERT's."""

from dataclasses import replace
from typing import Any

from spanseed.engine.errors import Question, SpanseedError
from spanseed.engine.formats import huggingface, json_keys, json_rows, json_spans, offsets
from spanseed.engine.formats.options import CHARACTER_UNITS, WORD_UNITS, ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Status
from spanseed.engine.text.documents import from_words


def is_row(row: dict[str, Any], options: ReadOptions) -> bool:
    """Where there is a text as well, spans may count its characters instead."""
    words, key = huggingface.words_in(row), _key(row, options)
    if not (key and words and all(isinstance(word, str) for word in words)):
        return False
    if (
        not isinstance(text := row.get(options.column or "text"), str)
        or options.offsets in WORD_UNITS
    ):
        return True
    if options.offsets in CHARACTER_UNITS or not options.labels:
        return False
    claims = list(map(json_spans.claim, row[key]))
    return not claims or offsets.seem_to_count_words(text, claims, len(words))


def document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    is_gliner, items = "tokenized_text" in row, row.pop(_key(row, options) or "")
    words = [
        word or "_"
        for word in huggingface.checked_words(json_rows.pop(row, *huggingface.WORD_KEYS))
    ]
    row.pop(options.column or "text", None)
    made = from_words(
        [Example(tuple(words))], Status.CONFIRMED if options.labels else Status.UNSEEN
    )
    claims = list(map(json_spans.claim, items)) if options.labels else []
    unit = options.offsets or _evident_unit(items, is_gliner=is_gliner)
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


def _evident_unit(items: list[Any], *, is_gliner: bool) -> str | None:
    if is_gliner:
        return "words-inclusive"
    return "words" if all(isinstance(item, dict) and "type" in item for item in items) else None
