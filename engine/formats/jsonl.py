"""Documents as JSON objects. Ours is `{"text": ..., "spans": [...]}`, as is Prodigy's.

Two optional keys of ours keep a round trip honest. `unreviewed` lists the stretches that no
person confirmed, and `pretokenized` says that spaces part the words and line breaks the sentences.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TextIO

import regex

from spanseed.engine.errors import InputError, Question, SpanseedError
from spanseed.engine.formats import huggingface, json_rows, json_spans, label_studio, offsets
from spanseed.engine.formats.columns import beside
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span, Status, word_range
from spanseed.engine.text.documents import checked_spans, cut_at_spans, from_text, spans_in

_LINE = regex.compile(r"[^\n]+")
_SPACED_WORD = regex.compile(r"\S+")


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    return documents(file, json_rows.rows(file, options.encoding), options, notes)


def documents(
    file: File, rows: Iterable[tuple[int, str, dict[str, Any]]], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    for line, item, row in rows:
        notes.at = (file.name, line)
        try:
            document = _document(row, options, notes)
        except SpanseedError as error:
            raise InputError(file.name, line, f"{item}{error}", error.question) from None
        yield document


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    for document in documents:
        row: dict[str, Any] = {
            "text": document.text,
            "spans": [json_spans.dump(span) for span in document.spans],
            **json_spans.unreviewed(document),
        }
        if document.pretokenized:
            row["pretokenized"] = True
        stream.write(json_rows.line_of(row | beside(document, json_spans.TELLING_KEYS)))


def _document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    if huggingface.is_row(row, options):
        return huggingface.document(row, options, notes)
    if label_studio.is_task(row):
        task, row = row, row["data"]
        text = _pop_text(row, options, sole=True)
        spans = label_studio.spans(task, text, options, notes) if options.labels else None
    else:
        text = _pop_text(row, options, sole=False)
        spans = json_spans.take(row, text, options, notes)
    if isinstance(tokens := row.get("tokens"), list) and all(isinstance(t, dict) for t in tokens):
        del row["tokens"]  # Prodigy's, which would go stale

    status = Status.UNSEEN if spans is None else Status.CONFIRMED
    cut = _from_spaced_text if row.pop("pretokenized", False) is True else from_text
    document = cut(text, offsets.without_overlaps(text, spans or (), row, notes), status)
    unreviewed = json_spans.stretches(row.pop("unreviewed", []))
    sentences = tuple(
        _as_unreviewed(sentence)
        if range(*word_range(unreviewed, sentence.start, sentence.end))
        or any(span.score is not None for span in sentence.spans)
        else sentence
        for sentence in document.sentences
    )
    return replace(document, sentences=sentences, columns=row)


def _pop_text(row: dict[str, Any], options: ReadOptions, *, sole: bool) -> str:
    """With `sole`, a row's only string is its text whatever it is called."""
    keys = [key for key, value in row.items() if isinstance(value, str | None)]
    sizes = {key: len(row[key] or "") for key in keys}
    names = [*options.text_names, *(keys if sole and len(keys) == 1 else ())]
    if {name.casefold() for name in names} & {key.strip().casefold() for key in keys}:
        text = json_rows.pop(row, *names)
        if isinstance(text, str | None):
            return text or ""
    raise SpanseedError(
        f'no "{names[0]}" string; choose the text with --column: {", ".join(keys) or "(none)"}',
        Question("column", sorted(keys, key=lambda key: -sizes[key])) if keys else None,
    )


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
