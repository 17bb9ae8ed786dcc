"""What a reader needs to be told where a file does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from spanseed.engine.errors import SpanseedError
from spanseed.engine.text.sentences import language_code

OffsetUnit = Literal["codepoints", "utf16", "words", "words-inclusive"]
OFFSET_UNITS: tuple[OffsetUnit, ...] = get_args(OffsetUnit)
CHARACTER_UNITS, WORD_UNITS = OFFSET_UNITS[:2], OFFSET_UNITS[2:]
NO_TAGS = "none"

# Names under which a table or a JSON object usually keeps its text, likeliest first.
TEXT_NAMES = ("text", "sentence", "narrative", "content", "body", "abstract", "document")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    column: str | None = None  # the table's column or the JSON key that holds the text
    more_columns: tuple[str, ...] = ()  # whose texts follow it, each as a paragraph
    header: int | None = None  # the line with a table's column names; 0 for none
    language: str | None = None  # for cutting sentences; English by default
    lines: bool = False  # each line of a TXT file is a document
    encoding: str | None = None
    offsets: OffsetUnit | None = None
    tags: str | None = None  # the key or the column that holds the labels, or `NO_TAGS`
    tag_names: tuple[str, ...] = ()  # for tags that are numbers, from 0
    nested: bool = False  # keep the spans that overlap others
    labels: bool = True  # False passes over labels, faulty ones too
    seen_tags: frozenset[str] = frozenset()  # in a file's first rows; its reader sets this

    def __post_init__(self) -> None:
        if self.offsets not in (None, *OFFSET_UNITS):
            raise SpanseedError(
                f"Offsets count one of {', '.join(OFFSET_UNITS)}, not “{self.offsets}”."
            )
        if self.language:
            object.__setattr__(self, "language", language_code(self.language))
        if self.tags and self.tags.casefold() == NO_TAGS:
            object.__setattr__(self, "labels", False)

    @property
    def text_names(self) -> Sequence[str]:
        return [self.column] if self.column else TEXT_NAMES


def listed_names(names: str | Sequence[str] | None) -> tuple[str, ...]:
    """Names as typed with commas, or as pasted from Python or JSON with brackets and quotes."""
    if isinstance(names, str):
        parts = re.split(r"[,;\n]", names) if re.search(r"[,;\n]", names) else names.split()
        return tuple(name for part in parts if (name := part.strip(" \t\r[]()'\"")))
    return tuple(names or ())
