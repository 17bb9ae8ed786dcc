"""A list of terms: one on each line, or one column of a table."""

from spanseed.engine.errors import InputError
from spanseed.engine.formats import delimited, office, table
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx")
MAX_TERM_LENGTH = 200
# Names under which a table usually keeps its terms, likeliest first.
NAMES = ("term", "terms", "name", "names", "text", "preferred term", "preferred label")


def find_header(file: File) -> table.Header:
    def header(column: str | None) -> table.Header:
        options = ReadOptions(column=column)
        if file.suffix == ".xlsx":
            return office.workbook_header(file, options)
        return delimited.find_layout(file, options)[1]

    named = (found for name in NAMES if (found := header(name)).find(name))
    return next(named, None) or header(None)


def read(file: File, column: str | None = None) -> list[str]:
    """Without repeats. A table needs its `column` named."""
    if column is None:
        texts = file.text(None).splitlines()
    else:
        rows = office.named_rows if file.suffix == ".xlsx" else delimited.named_rows
        texts = [row.cells[row.column] for row in rows(file, ReadOptions(column=column), Notes())]
    terms = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
    if not terms:
        raise InputError(file.name, None, "holds no terms")
    if long := next((term for term in terms if len(term) > MAX_TERM_LENGTH), None):
        cause = f"“{long[:30]}…” has over {MAX_TERM_LENGTH} characters; put one term on each line"
        raise InputError(file.name, None, cause)
    return terms
