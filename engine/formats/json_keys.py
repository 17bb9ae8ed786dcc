"""Telling which keys of another tool's JSON object hold its labels."""

from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import offsets
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.text.tag_schemes import is_tag

_ENTITY_KEYS = ("entities", "ents", "annotations", "annotation", "ner", "mentions", "denotations")
_USUAL_KEYS = (*_ENTITY_KEYS, "label", "labels")
_NEVER_SPANS = ("tokens", "relations", "sentences", "unreviewed", "excerpt_of", offsets.LEFT_OUT)
_EDGE_KEYS = frozenset(
    {"start", "end", "start_offset", "end_offset", "start_char", "begin", "points"}
)
LABEL_KEYS = ("label", "type", "labels", "entity_group", "entity", "tag")


def with_spans(row: dict[str, Any], options: ReadOptions) -> list[str]:
    """Where other tools keep the spans. Label Studio has a key for each control, of any name."""

    def holds_spans(key: str, items: list[Any]) -> bool:
        if (name := key.strip().casefold()) in _USUAL_KEYS:
            return all(map(_has_offsets, items))
        return name not in _NEVER_SPANS and are_spans(items)

    lists = {} if options.tags else {k: v for k, v in row.items() if isinstance(v, list)}
    keys = [key for key, items in lists.items() if holds_spans(key, items)]
    return [key for key in keys if lists[key]] or keys[:1]


def are_spans(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_span, value))


def _has_offsets(item: Any) -> bool:
    if isinstance(item, dict):
        return not _EDGE_KEYS.isdisjoint(map(str.casefold, item))
    return (
        isinstance(item, list) and any(str(part)[:1].isdigit() for part in item) and _is_flat(item)
    )


def _is_span(item: Any) -> bool:
    """Beyond doubt, whatever its key is called."""
    if isinstance(item, dict):
        names = set(map(str.casefold, item))
        is_whole = not any(isinstance(item.get(edge), str | float) for edge in ("start", "end"))
        return is_whole and bool(names & _EDGE_KEYS) and not names.isdisjoint(LABEL_KEYS)
    return isinstance(item, list) and list(map(type, item)) == [int, int, str]


def _is_flat(item: list[Any]) -> bool:
    return not any(isinstance(part, dict) for part in item)


def refuse_unread_labels(row: dict[str, Any]) -> None:
    """For a row in which no labels were found: it must not pass for plain text if it has some."""
    for key, value in row.items():
        if key.strip().casefold() not in _NEVER_SPANS and _looks_labelled(key, value):
            raise SpanseedError(
                f'"{key}" seems to hold labels, in a shape that is not read. Give each a start, '
                "an end and a label, or leave them out with --tags none"
            )


def _looks_labelled(key: str, value: Any) -> bool:
    if isinstance(value, dict):
        return any(_looks_labelled(name, inner) for name, inner in value.items())
    if not isinstance(value, list) or not value:
        return False
    is_named = key.strip().casefold() in _ENTITY_KEYS
    if all(isinstance(item, str) for item in value):
        return any(tag[:2] == "B-" for tag in value) and all(map(is_tag, value))
    return any(
        _is_span(item) or (is_named and isinstance(item, dict)) or _looks_labelled(key, item)
        for item in value
    )
