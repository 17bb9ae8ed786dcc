"""Documents as JSON objects. Ours is `{"text": ..., "spans": [...]}`, as is Prodigy's.

Two optional keys of ours keep a round trip honest. `unreviewed` lists the stretches that no
person confirmed, and `pretokenized` says that spaces part the words and line breaks the sentences.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

import regex

from spanseed.engine.errors import InputError, Question, SpanseedError
from spanseed.engine.formats import (
    huggingface,
    json_keys,
    json_rows,
    json_spans,
    label_studio,
    offsets,
    spacy_files,
    token_spans,
)
from spanseed.engine.formats.columns import beside
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span, Status, word_range
from spanseed.engine.text.documents import checked_spans, cut_at_spans, from_text, spans_in

SAMPLE_ROWS = 50
_LINE = regex.compile(r"[^\n]+")
_TEXT_KEY = regex.compile(r'"(text|tokens|content)"\s*:')
_SPACED_WORD = regex.compile(r"\S+")


def recognises(head: str) -> bool:
    """Under another ending, it would pass for prose."""
    return bool(regex.match(r'\s*\[?\s*\{\s*"[^"\n]+"\s*:', head)) and bool(_TEXT_KEY.search(head))


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    return documents(file, json_rows.rows(file, options.encoding), options, notes)


def documents(
    file: File, rows: Iterable[tuple[int, str, dict[str, Any]]], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    rest = iter(rows)
    sample = list(islice(rest, SAMPLE_ROWS))
    try:
        options = suited_to([row for _, _, row in sample], options)
    except SpanseedError as error:
        raise InputError(file.name, None, str(error), error.question) from None
    for line, item, row in chain(sample, rest):
        notes.at = (file.name, line)
        try:
            document = document_of(row, options, notes)
        except SpanseedError as error:
            raise InputError(file.name, line, f"{item}{error}", error.question) from None
        yield document


def suited_to(sample: Sequence[dict[str, Any]], options: ReadOptions) -> ReadOptions:
    """The options, with what a file's first rows settle for all of it."""
    if sample and all(list(row)[:2] == ["text", "spans"] for row in sample):
        # One of ours. A key that it lacks was named for a command's other file.
        keys = {key.strip().casefold() for row in sample for key in row}
        if options.column and options.column.casefold() not in keys:
            options = replace(options, column=None, more_columns=())
        if options.labels and options.tags and options.tags.casefold() not in keys:
            options = replace(options, tags=None)
    if not options.tags and json_keys.have_only_classes(sample):
        options = replace(options, labels=False)
    options = replace(options, seen_tags=huggingface.tags_in(sample, options))
    return token_spans.with_unit(sample, options)


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    stream.writelines(json_rows.line_of(row_of(document)) for document in documents)


def row_of(document: Document) -> dict[str, Any]:
    row: dict[str, Any] = {
        "text": document.text,
        "spans": [json_spans.dump(span) for span in document.spans],
        **json_spans.unreviewed(document),
    }
    if document.pretokenized:
        row["pretokenized"] = True
    return row | beside(document, json_spans.TELLING_KEYS)


def document_of(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    if spacy_files.is_row(row):
        return spacy_files.document(row, options, notes)
    if token_spans.is_row(row, options):
        return token_spans.document(row, options, notes)
    if huggingface.is_row(row, options):
        return huggingface.document(row, options, notes)
    if label_studio.is_task(row):
        task, row = row, row["data"]
        text = _pop_text(row, options, sole=True)
        spans = label_studio.spans(task, text, options, notes) if options.labels else None
    else:
        text = _pop_text(row, options, sole=False)
        spans = json_spans.take(row, text, options, notes)
        if spans is None and options.labels:
            json_keys.refuse_unread_labels(row)
    text = "\n\n".join(
        filter(None, [text, *(_pop_more(row, name) for name in options.more_columns)])
    )
    if row.get("excerpt_of", ...) is None:  # it only kept the rows alike
        del row["excerpt_of"]
    if isinstance(tokens := row.get("tokens"), list) and all(isinstance(t, dict) for t in tokens):
        del row["tokens"]  # Prodigy's, which would go stale

    status = Status.UNSEEN if spans is None else Status.CONFIRMED
    is_spaced = row.pop("pretokenized", False) is True
    cut = _from_spaced_text if is_spaced else partial(from_text, language=options.language)
    document = cut(text, offsets.without_overlaps(text, spans or (), row, options, notes), status)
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


def _pop_more(row: dict[str, Any], name: str) -> str:
    if name.casefold() not in (key.strip().casefold() for key in row):
        raise SpanseedError(
            f'no "{name}" to add to the text; there are {", ".join(row) or "no others"}'
        )
    return str(json_rows.pop(row, name) or "")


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
