"""spaCy's own corpora: `.spacy` files, and the training JSON of its version 2."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any
from zlib import decompressobj

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import huggingface, offsets
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_FILE_MEGABYTES, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Span, Status
from spanseed.engine.text import tag_schemes
from spanseed.engine.text.documents import from_text, from_words

_SPAN_GROUP = "sc"  # the span categoriser's
_MISSING = "-"


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    if not find_spec("spacy"):
        raise InputError(
            file.name, None, "needs spaCy; install spanseed with its extra: spanseed[spacy]"
        )
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        data, unpacker = file.data(), decompressobj()
        unpacker.decompress(data, MAX_FILE_MEGABYTES * 2**20)
        if unpacker.unconsumed_tail:
            raise InputError(file.name, None, f"over {MAX_FILE_MEGABYTES:,} MB once unpacked")
        for doc in DocBin().from_bytes(data).get_docs(Vocab()):
            yield _from_doc(doc, options, notes)
    except InputError:
        raise
    except Exception as error:  # each layer of the format has its own ways to fail
        raise InputError(file.name, None, "is damaged, or is no .spacy file") from error


def is_row(row: dict[str, Any]) -> bool:
    match row.get("paragraphs"):
        case [{"sentences": [{"tokens": list()}, *_]}, *_]:
            return True
    return False


def document(row: dict[str, Any], options: ReadOptions, notes: Notes) -> Document:
    try:
        runs = [s["tokens"] for paragraph in row.pop("paragraphs") for s in paragraph["sentences"]]
        runs = [[token for token in run if token["orth"].strip()] for run in runs]
        words = [huggingface.checked_words([token["orth"] for token in run]) for run in runs]
        tags = [
            [str(token.get("ner", _MISSING)) if options.labels else _MISSING for token in run]
            for run in runs
        ]
    except (AttributeError, KeyError, TypeError):
        raise SpanseedError(
            'each paragraph needs "sentences" of "tokens", each with "orth"'
        ) from None
    filled = [(own, marks) for own, marks in zip(words, tags, strict=True) if own]
    examples = (
        Example(
            tuple(own), tag_schemes.to_mentions(["O" if t in (_MISSING, "") else t for t in marks])
        )
        for own, marks in filled
    )
    made = from_words(examples, Status.CONFIRMED)
    sentences = (
        replace(s, status=Status.DRAFT if s.spans else Status.UNSEEN) if _MISSING in marks else s
        for s, (_, marks) in zip(made.sentences, filled, strict=True)
    )
    return replace(made, sentences=tuple(sentences), columns=row)


def _from_doc(doc: Any, options: ReadOptions, notes: Notes) -> Document:
    """One in which some token has no entity annotation is not confirmed."""
    key = options.tags or _SPAN_GROUP
    found = [*(() if options.tags else doc.ents), *doc.spans.get(key, ())] if options.labels else []
    notes.add("Other span groups, skipped (see --tags)", len(doc.spans.keys() - {key}))
    columns: dict[str, Any] = {}
    spans = (
        Span(span.start_char, span.end_char, span.label_ or tag_schemes.UNNAMED) for span in found
    )
    kept = offsets.without_overlaps(doc.text, spans, columns, options, notes)
    is_whole = key in doc.spans or doc.has_annotation("ENT_IOB", require_complete=True)
    status = (
        Status.CONFIRMED if options.labels and is_whole else Status.DRAFT if kept else Status.UNSEEN
    )
    return replace(from_text(doc.text, kept, status, options.language), columns=columns)
