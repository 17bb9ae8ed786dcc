"""JSON Lines: one document a line. Ours is `{"text": ..., "spans": [...]}`, as is Prodigy's.

Two optional keys of ours keep a round trip honest. `unreviewed` lists the stretches that no
person confirmed, and `pretokenized` says that spaces part the words and line breaks the sentences.
"""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, TextIO

import regex

from spanseed.engine import tags
from spanseed.engine.documents import checked_spans, cut_at_spans, from_text, from_words, spans_in
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import json_spans
from spanseed.engine.formats.options import TEXT_NAMES, ReadOptions
from spanseed.engine.records import Document, Example, Sentence, Span, Status, word_range

_OWN_KEYS = ("text", "spans", "unreviewed", "pretokenized")
_TAG_KEYS = ("ner_tags", "tags", "labels")
_LINE = regex.compile(r"[^\n]+")
_SPACED_WORD = regex.compile(r"\S+")


def read(content: str, source: str, options: ReadOptions) -> Iterator[Document]:
    for number, line in enumerate(io.StringIO(content, newline=None), start=1):
        if not line.strip():
            continue
        try:
            yield _document(_parse(line), options)
        except SpanseedError as error:
            raise InputError(source, number, str(error)) from None


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        row: dict[str, Any] = {
            "text": document.text,
            "spans": [json_spans.dump(span) for span in document.spans],
        }
        if unreviewed := _unreviewed(document):
            row["unreviewed"] = unreviewed
        if document.pretokenized:
            row["pretokenized"] = True
        for key, value in document.columns.items():
            row[f"{key}_column" if key.casefold() in _OWN_KEYS else key] = value
        stream.write(json.dumps(row, ensure_ascii=False) + "\n")


def _parse(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
        json.dumps(row, ensure_ascii=False).encode()
    except RecursionError:
        raise SpanseedError("the JSON is nested too deeply") from None
    except UnicodeError:
        raise SpanseedError("a \\u escape holds half of a character") from None
    except ValueError as error:
        cause = getattr(error, "msg", error)
        raise SpanseedError(f"not valid JSON ({cause}); JSONL has one object a line") from None
    if not isinstance(row, dict):
        raise SpanseedError('each line must be an object such as {"text": "..."}')
    return row


def _document(row: dict[str, Any], options: ReadOptions) -> Document:
    tag_key = next((key for key in _TAG_KEYS if key in row), None)
    if isinstance(row.get("tokens"), list) and (tag_key == "ner_tags" or "text" not in row):
        if options.labels and row.get("spans"):
            raise SpanseedError('"spans" need the "text" that their offsets count in')
        document = _from_tokens(row.pop("tokens"), row.pop(tag_key or "", None), options)
        return replace(document, columns=row)

    names = [options.column] if options.column else TEXT_NAMES
    text = json_spans.pop(row, *names)
    if not isinstance(text, str):
        raise SpanseedError(f'no "{names[0]}" string among the keys {", ".join(row) or "(none)"}')
    spans = json_spans.take(row, text, options)
    status = Status.UNSEEN if spans is None else Status.CONFIRMED
    cut = _from_spaced_text if row.pop("pretokenized", False) is True else from_text
    document = cut(text, spans or (), status)
    unreviewed = json_spans.stretches(row.pop("unreviewed", []))
    sentences = tuple(
        _as_unreviewed(sentence)
        if range(*word_range(unreviewed, sentence.start, sentence.end))
        or any(span.score is not None for span in sentence.spans)
        else sentence
        for sentence in document.sentences
    )
    return replace(document, sentences=sentences, columns=row)


def _from_tokens(tokens: list[Any], labels: Any, options: ReadOptions) -> Document:
    if not all(
        isinstance(t, str) and t.strip() and not regex.search(r"[\t\r\n]", t) for t in tokens
    ):
        raise SpanseedError('"tokens" must be words: strings that are not blank, on one line')
    if labels is None or not options.labels:
        return from_words([Example(tuple(tokens))] if tokens else [], Status.UNSEEN)
    if not isinstance(labels, list) or len(labels) != len(tokens):
        raise SpanseedError(f"there must be one tag for each of the {len(tokens)} tokens")
    if not all(isinstance(label, str) and label.strip() for label in labels):
        raise SpanseedError('tags must be names such as "B-DRUG", not numbers or blanks')
    example = Example(tuple(tokens), tags.to_mentions(labels))
    return from_words([example] if tokens else [], Status.CONFIRMED)


def _from_spaced_text(text: str, spans: Iterable[Span], status: Status) -> Document:
    ordered = checked_spans(text, spans)
    if any("\n" in text[span.start : span.end] for span in ordered):
        raise SpanseedError("a span runs over a line break, which here ends a sentence")
    sentences = []
    for line in _LINE.finditer(text):
        if words := [word.span() for word in _SPACED_WORD.finditer(text, *line.span())]:
            inside = spans_in(words, ordered)
            sentences.append(Sentence(tuple(cut_at_spans(words, inside)), inside, status))
    return Document(text, tuple(sentences), pretokenized=True)


def _as_unreviewed(sentence: Sentence) -> Sentence:
    if not sentence.spans:
        return replace(sentence, status=Status.UNSEEN)
    guessed = any(span.score is not None for span in sentence.spans)
    return replace(sentence, status=Status.PREDICTED if guessed else Status.DRAFT)


def _unreviewed(document: Document) -> list[list[int]]:
    runs = groupby(document.sentences, key=lambda sentence: sentence.status is Status.CONFIRMED)
    unconfirmed = (list(run) for confirmed, run in runs if not confirmed)
    return [[run[0].start, run[-1].end] for run in unconfirmed]
