"""The objects in a JSON file, one at a time: one on each line, or all in one list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.io.files import MAX_DOCUMENT_CHARACTERS, TOO_LONG, File

MAX_DEPTH = 100

_TOO_DEEP = f"the JSON is nested too deeply, over {MAX_DEPTH} levels"
_SPREAD_OUT = re.compile(r"\s*(\[\s*[{\[\]]|\{\s*[\r\n])")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder()


def rows(file: File, encoding: str | None) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each with its line, and its number as a prefix for messages where lines may be shared."""
    spread_out = file.suffix == ".json" or _SPREAD_OUT.match(file.head(encoding))
    found = _items(file, encoding) if spread_out else _lines(file, encoding)
    for number, (line, written, row) in enumerate(found, start=1):
        item = f"item {number}: " if spread_out else ""
        try:
            _check(own := list(_unwrapped(row)), written)
        except SpanseedError as error:
            raise InputError(file.name, line, f"{item}{error}") from None
        yield from ((line, item, one) for one in own)


def pop(row: dict[str, Any], *names: str) -> Any:
    """Remove and return the value under the first of `names`, in any letter case."""
    if names[0] in row:
        return row.pop(names[0])
    keys = {key.strip().casefold(): key for key in reversed(row)}
    found = (keys[name.casefold()] for name in names if name.casefold() in keys)
    return next((row.pop(key) for key in found), None)


def line_of(row: dict[str, Any]) -> str:
    """Some readers also end a line at these three characters, so they are escaped."""
    line = json.dumps(row, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda sign: f"\\u{ord(sign[0]):04x}", line) + "\n"


def _lines(file: File, encoding: str | None) -> Iterator[tuple[int, str, Any]]:
    for number, line in enumerate(file.lines(encoding), start=1):
        if not line.isspace():
            try:
                row = json.loads(line)
            except (RecursionError, ValueError) as error:
                raise InputError(file.name, number, _cause(error)) from None
            yield number, line, row


def _items(file: File, encoding: str | None) -> Iterator[tuple[int, str, Any]]:
    pieces = file.pieces(encoding)
    buffer, start, line, in_list = "", 0, 1, False

    def read_on() -> bool:
        """As much again as is waiting, so that a long item is tried only a few times."""
        nonlocal buffer, start
        more, wanted = [], max(2**16, len(buffer) - start)
        while wanted > 0 and (piece := next(pieces, None)):
            more.append(piece)
            wanted -= len(piece)
        if more:
            buffer, start = buffer[start:] + "".join(more), 0
        return bool(more)

    while start < len(buffer) or read_on():
        gap = _BETWEEN_ITEMS.match(buffer, start)
        if gap and gap[0]:
            start, line = gap.end(), line + gap[0].count("\n")
        elif buffer[start] == "[]"[in_list]:
            start, in_list = start + 1, not in_list
        else:
            try:
                row, end = _DECODER.raw_decode(buffer, start)
            except (RecursionError, ValueError) as error:
                if len(buffer) - start > MAX_DOCUMENT_CHARACTERS:
                    raise InputError(file.name, line, f"not valid JSON, or {TOO_LONG}") from None
                if isinstance(error, json.JSONDecodeError) and read_on():
                    continue
                line += buffer.count("\n", start, getattr(error, "pos", start))
                raise InputError(file.name, line, _cause(error)) from None
            yield line, buffer[start:end], row
            start, line = end, line + buffer.count("\n", start, end)
    if in_list:
        raise InputError(file.name, line, "the list never ends; the file may have been cut short")


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', error)})"


def _unwrapped(row: Any) -> Iterator[Any]:
    """spaCy's training pairs become objects. The NER Annotator lists them all in one object."""
    match row:
        case [str(text), dict(fields)]:
            yield {"text": text, **fields}
        case {"classes": list(), "annotations": list(pairs)} if len(row) == 2:
            yield from (one for pair in pairs if pair for one in _unwrapped(pair))
        case _:
            yield row


def _check(own: list[Any], written: str) -> None:
    if not all(isinstance(row, dict) for row in own):
        raise SpanseedError('each document must be an object such as {"text": "..."}')
    if (
        written.count("[") + written.count("{") > MAX_DEPTH
        and max(map(_depth, own), default=0) > MAX_DEPTH
    ):
        raise SpanseedError(_TOO_DEEP)
    if _ESCAPED_HALF.search(written):
        try:
            json.dumps(own, ensure_ascii=False).encode()
        except UnicodeError:
            raise SpanseedError("a \\u escape holds half of a character") from None


def _depth(row: dict[str, Any]) -> int:
    level: list[Any] = [row]
    depth = 0
    while level:
        inner = (v for one in level for v in (one.values() if isinstance(one, dict) else one))
        level, depth = [value for value in inner if isinstance(value, dict | list)], depth + 1
    return depth
