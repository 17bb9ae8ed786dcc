"""What a reader needs to be told where a file does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from spanseed.engine.errors import SpanseedError

OffsetUnit = Literal["codepoints", "utf16"]
OFFSET_UNITS: tuple[OffsetUnit, ...] = get_args(OffsetUnit)

# Names under which a table or a JSON object usually keeps its text, likeliest first.
TEXT_NAMES = ("text", "sentence", "narrative", "content", "body", "abstract", "document")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    column: str | None = None  # the table's column or the JSON key that holds the text
    lines: bool = False  # each line of a TXT file is a document
    encoding: str | None = None
    offsets: OffsetUnit | None = None
    tag_names: tuple[str, ...] = ()  # for tags that are numbers, from 0
    labels: bool = True  # False passes over labels, faulty ones too

    def __post_init__(self) -> None:
        if self.offsets not in (None, *OFFSET_UNITS):
            raise SpanseedError(f"Offsets count codepoints or utf16, not “{self.offsets}”.")

    @property
    def text_names(self) -> Sequence[str]:
        return [self.column] if self.column else TEXT_NAMES


def listed_names(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """Names as typed with commas, or as pasted from Python or JSON with brackets and quotes."""
    if isinstance(names, str):
        parts = re.split(r"[,;\n]", names) if re.search(r"[,;\n]", names) else names.split()
        return tuple(name for part in parts if (name := part.strip(" \t\r[]()'\"")))
    return tuple(names or ())
