"""Reading Parquet: a row for each document, with the columns that our JSONL has as keys."""

import json
from collections.abc import Iterator

from spanseed.engine.errors import InputError
from spanseed.engine.formats import jsonl
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_BATCH_ROWS = 500


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Values that JSON lacks, such as dates, become text. A row's number stands for its line."""
    import pyarrow.parquet

    with file.open() as stream:
        try:
            batches = pyarrow.parquet.ParquetFile(stream).iter_batches(_BATCH_ROWS)
            rows = (row for batch in batches for row in batch.to_pylist())
            plain = (json.loads(json.dumps(row, default=str)) for row in rows)
            numbered = ((number, "", row) for number, row in enumerate(plain, start=1))
            yield from jsonl.documents(file, numbered, options, notes)
        except (pyarrow.ArrowException, OSError, UnicodeError):
            raise InputError(file.name, None, "is damaged, or is no Parquet file") from None
