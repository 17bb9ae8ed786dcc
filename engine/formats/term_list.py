"""A list of terms: one on each line, or one column of a table."""

from pathlib import PurePath

from spanseed.engine.errors import InputError
from spanseed.engine.formats import table
from spanseed.engine.formats.options import ReadOptions

SUFFIXES = (".txt", ".csv", ".tsv")
MAX_TERM_LENGTH = 200
# Names under which a table usually keeps its terms, likeliest first.
NAMES = ("term", "terms", "name", "names", "text")


def is_table(name: str) -> bool:
    return PurePath(name).suffix.lower() != ".txt"


def find_header(content: str, source: str) -> table.Header:
    headers = ((table.find_header(content, source, name), name) for name in NAMES)
    named = (header for header, name in headers if header.find(name))
    return next(named, None) or table.find_header(content, source)


def read(content: str, source: str, column: str | None = None) -> list[str]:
    """Without repeats. A table needs its `column` named."""
    if column is None:
        texts = content.splitlines()
    else:
        texts = [row.text for row in table.read(content, source, ReadOptions(column=column))]
    terms = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
    if not terms:
        raise InputError(source, None, "holds no terms")
    if long := next((term for term in terms if len(term) > MAX_TERM_LENGTH), None):
        cause = f"“{long[:30]}…” has over {MAX_TERM_LENGTH} characters; put one term on each line"
        raise InputError(source, None, cause)
    return terms
