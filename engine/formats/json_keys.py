"""Telling which keys of another tool's JSON object hold its labels."""

import re
from collections.abc import Sequence
from typing import Any

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import offsets
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.text.tag_schemes import is_tag

_ENTITY_KEYS = ("entities", "ents", "annotations", "annotation", "ner", "mentions", "denotations")
_USUAL_KEYS = (*_ENTITY_KEYS, "label", "labels")
_NEVER_SPANS = ("tokens", "relations", "sentences", "unreviewed", "excerpt_of", offsets.LEFT_OUT)
_MAY_BE_EMPTY = set(_USUAL_KEYS) - {"mentions"}  # a tweet has those too
_EDGE_ENDINGS = ("", "_offset", "offset", "_char", "_index", "index", "_idx", "_pos")
START_KEYS = (*(f"start{ending}" for ending in _EDGE_ENDINGS), "begin")
END_KEYS = tuple(f"end{ending}" for ending in _EDGE_ENDINGS)
_EDGE_KEYS = frozenset({*START_KEYS, *END_KEYS, "points"})
LABEL_KEYS = ("label", "type", "labels", "entity_group", "entity", "tag", "entity_type")
_SPANS_IN_A_STRING = re.compile(
    r"""\s*\[\s*\{(?=[^}]*["']start)(?=[^}]*["']end)[^}]*["'](label|type)"""
)


def with_spans(row: dict[str, Any], options: ReadOptions) -> list[str]:
    """Where other tools keep the spans. Label Studio has a key for each control, of any name."""

    def holds_spans(key: str, items: list[Any]) -> bool:
        if (name := key.strip().casefold()) in _USUAL_KEYS:
            return all(map(_has_offsets, items)) and (bool(items) or name in _MAY_BE_EMPTY)
        return name not in _NEVER_SPANS and are_spans(items)

    lists = {} if options.tags else {k: v for k, v in row.items() if isinstance(v, list)}
    keys = [key for key, items in lists.items() if holds_spans(key, items)]
    usual = [key for key in keys if key.strip().casefold() in _USUAL_KEYS]
    if usual and "annotation_id" not in row:  # the others may be a model's predictions
        keys = usual
    return [key for key in keys if lists[key]] or keys[:1]


def have_only_classes(rows: Sequence[dict[str, Any]]) -> bool:
    """Whether their labels are of whole texts. Then an empty list says nothing of entities."""
    lists = [item for row in rows for item in row.items() if isinstance(item[1], list)]
    classes = [items for key, items in lists if key in ("label", "labels")]
    return (
        any(classes)
        and all(key in ("label", "labels", "Comments") for key, _ in lists)
        and all(isinstance(name, str) and not is_tag(name) for names in classes for name in names)
    )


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


def _resembles_span(item: Any) -> bool:
    """In one of the shapes that are not read."""
    match item:
        case {"offset": int(), "length": int()} | {"span": [int(), int()]} | {"startOffset": int()}:
            return not {*LABEL_KEYS, "category", "displayName"}.isdisjoint(item)
        case [str(), int(start), int(end)] | [str(), int(start), int(end), str()]:
            return 0 <= start < end
    return False


def _is_flat(item: list[Any]) -> bool:
    return not any(isinstance(part, dict) for part in item)


def refuse_unread_labels(row: dict[str, Any]) -> None:
    """For a row in which no labels were found: it must not pass for plain text if it has some."""
    for key, value in row.items():
        name = key.strip().casefold()
        if name not in _NEVER_SPANS and (
            _looks_labelled(value, is_named=name in _USUAL_KEYS)
            or (name in _ENTITY_KEYS and _lists_entities(value))
        ):
            raise SpanseedError(
                f'"{key}" seems to hold labels, in a shape that is not read. Give each a start, '
                "an end and a label; if they are tags, name it with --tags; or add --tags none"
            )


def _looks_labelled(value: Any, *, is_named: bool) -> bool:
    """Whether spans or tags lie anywhere in it. `is_named`: its key is a usual one for them."""
    if isinstance(value, dict):
        is_taxonomy = value.keys() >= {"start", "end", "taxonomy"}  # Label Studio's
        return is_taxonomy or any(_looks_labelled(v, is_named=is_named) for v in value.values())
    if isinstance(value, str):
        is_tags = "B-" in value or (is_named and value.isupper())
        if is_tags and len(tags := value.split()) > 1:
            return _looks_labelled(tags, is_named=is_named and value.isupper())
        return bool(_SPANS_IN_A_STRING.match(value))
    if not isinstance(value, list):
        return False
    if all(isinstance(item, str) for item in value):
        is_scheme = any(tag[:2] == "B-" for tag in value) and all(map(is_tag, value))
        return is_scheme or (is_named and "O" in value and len(value) > 1)
    return any(
        _is_span(item)
        or _resembles_span(item)
        or (is_named and isinstance(item, list) and list(map(type, item)) == [int, int])
        or _looks_labelled(item, is_named=is_named)
        for item in value
    )


def _lists_entities(value: Any) -> bool:
    """With their types, but perhaps with no offsets."""
    if isinstance(value, dict):
        return any(isinstance(v, list) and str in map(type, v) for v in value.values())
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
