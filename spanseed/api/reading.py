"""The reading options, which every function that reads texts takes as keywords."""

from collections.abc import Sequence
from typing import Any, TypedDict

from spanseed.engine.formats.options import OffsetUnit, ReadOptions, listed_names


class Reading(TypedDict, total=False):
    """`convert` explains each."""

    column: str | Sequence[str] | None
    header: int | None
    lines: bool
    encoding: str | None
    language: str | None
    offsets: OffsetUnit | None
    tags: str | None
    tag_names: str | Sequence[str] | None


def read_options(given: Reading, **fixed: Any) -> ReadOptions:
    if unknown := given.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    column = given.get("column") or ()
    columns = [column] if isinstance(column, str) else list(column)
    return ReadOptions(
        column=columns[0] if columns else None,
        more_columns=tuple(columns[1:]),
        header=given.get("header"),
        lines=given.get("lines", False),
        encoding=given.get("encoding"),
        language=given.get("language"),
        offsets=given.get("offsets"),
        tags=given.get("tags"),
        tag_names=listed_names(given.get("tag_names")),
        **fixed,
    )
