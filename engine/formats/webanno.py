"""WebAnno TSV 3, as INCEpTION exports it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import offsets
from spanseed.engine.formats.offsets import Claim
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Span, Status
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.tag_schemes import UNNAMED

_TOKEN = re.compile(r"\d+-\d+(?:\.\d+)?\t(\d{1,9})-(\d{1,9})\t[^\t]*\t?(.*)")
_STACKED = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")  # Drug[1]|Dose[2]
_ESCAPE = re.compile(r"\\(.)")
_NO_TYPES = ("*", "true", "false")
_TYPE_FEATURES = ("value", "label", "type", "tag", "category")


def recognises(head: str) -> bool:
    return head.lstrip().startswith("#FORMAT=WebAnno TSV 3")


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    lines = [line.rstrip("\r\n") for line in file.lines(options.encoding)]
    try:
        columns = _type_columns(lines, options, notes) if options.labels else {}
        text, found = _text_and_spans(lines, columns, file.name, notes)
        notes.at = (file.name, None)
        extra: dict[str, Any] = {"file": file.source}
        spans = offsets.resolved(text, list(map(Claim, found)), "utf16", "utf16")
        kept = offsets.without_overlaps(text, spans, extra, options, notes)
    except SpanseedError as error:
        raise InputError(*(notes.at or (file.name, None)), str(error)) from None
    status = Status.CONFIRMED if columns else Status.UNSEEN
    yield replace(from_text(text, kept, status, options.language), columns=extra)


def _type_columns(lines: list[str], options: ReadOptions, notes: Notes) -> dict[int, str]:
    """Of the named entity layer and the custom span layers: each one's column, and its name."""
    columns, position = {}, 0
    chosen, _, feature = (options.tags or "").casefold().partition(".")
    for layer, *features in (line[6:].split("|") for line in lines if line.startswith("#T_SP=")):
        name, features = layer.rpartition(".")[2], list(filter(None, features))
        is_wanted = name == "NamedEntity" or "custom" in layer.split(".")
        if name.casefold() == chosen if chosen else is_wanted:
            column = position + _type_feature(name, features, feature, notes)
            columns[column] = UNNAMED if name == "NamedEntity" else name
        else:
            notes.add(f"The layer {name}, skipped (see --tags)")
        position += max(1, len(features))
    notes.add("Relation and chain layers, skipped", sum(n[:5] in ("#T_RL", "#T_CH") for n in lines))
    return columns


def _type_feature(layer: str, features: list[str], chosen: str, notes: Notes) -> int:
    keys = [feature.casefold() for feature in features]
    fitting = [n for n, key in enumerate(keys) if key.endswith(chosen or _TYPE_FEATURES)]
    if not fitting and (chosen or keys[1:]):
        choices = " or ".join(f"{layer}.{feature}" for feature in features)
        raise SpanseedError(f"which feature is the type? Choose with --tags {choices}")
    if features and not fitting:
        notes.add(f"Layers whose only feature was taken for the type, as {layer}.{features[0]}")
    return next(iter(fitting), 0)


def _text_and_spans(
    lines: list[str], columns: dict[int, str], source: str, notes: Notes
) -> tuple[str, list[Span]]:
    """Each sentence is put where its first token says. Offsets count UTF-16 units."""
    pieces, size, waiting = [], 0, list[str]()
    spans: dict[object, Span] = {}
    for number, line in enumerate(lines, start=1):
        notes.at = (source, number)
        if line.startswith("#Text="):
            waiting.append(_ESCAPE.sub(lambda sign: " " if sign[1] in "trf" else sign[1], line[6:]))
        elif token := _TOKEN.fullmatch(line):
            start, end, cells = int(token[1]), int(token[2]), token[3].split("\t")
            if waiting:
                if not size <= start <= MAX_DOCUMENT_CHARACTERS:
                    raise SpanseedError("this sentence does not follow the one before it")
                pieces += ["\n" * (start - size), sentence := "\n".join(waiting)]
                size, waiting = start + len(sentence.encode("utf-16-le")) // 2, []
            for column, layer in columns.items():
                for label, group in _STACKED.findall("".join(cells[column : column + 1])):
                    if label != "_":
                        key = (column, group) if group else (column, number, label)
                        name = layer if label in _NO_TYPES else _ESCAPE.sub(r"\1", label)
                        first = spans.get(key, Span(start, end, name))
                        spans[key] = Span(min(first.start, start), end, name)
        elif line.strip() and not line.startswith("#"):
            raise SpanseedError("expected a token, such as: 1-1<TAB>0-3<TAB>The")
    return "".join(pieces), list(spans.values())
