"""What a reader needs to be told where a file does not say."""

from dataclasses import dataclass
from typing import Literal

OffsetUnit = Literal["codepoints", "utf16"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    column: str | None = None  # the CSV column or JSON key that holds the text
    lines: bool = False  # each line of a TXT file is a document
    encoding: str | None = None
    offsets: OffsetUnit | None = None
    labels: bool = True  # False passes over labels, faulty ones too


# Names under which a table or a JSON object usually keeps its text, likeliest first.
TEXT_NAMES = ("text", "sentence", "narrative", "content", "body", "abstract", "document")
