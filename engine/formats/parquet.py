"""Parquet: a row for each document, with the columns that our JSONL has as keys."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spanseed.engine.errors import InputError
from spanseed.engine.formats import jsonl
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

_BATCH_ROWS = 500
_GROUP_CHARACTERS = 2**23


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


def write(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    """A file has one schema, which any row may widen. So the rows wait until all are seen."""
    import pyarrow.parquet

    with tempfile.TemporaryFile("w+", encoding="ascii", dir=path.parent) as waiting:
        waiting.writelines(f"{json.dumps(jsonl.row_of(document))}\n" for document in documents)

        def groups() -> Iterator[list[dict[str, Any]]]:
            waiting.seek(0)
            while lines := waiting.readlines(_GROUP_CHARACTERS):
                yield list(map(json.loads, lines))

        types, mixed = _column_types(groups())
        notes.add("Columns with values of several kinds, written as text", len(mixed))
        schema = pyarrow.schema(types)
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for rows in groups():
                for row in rows:
                    row |= {name: _as_text(row.get(name)) for name in mixed}
                writer.write_table(pyarrow.Table.from_pylist(rows, schema))


def _column_types(groups: Iterable[list[dict[str, Any]]]) -> tuple[dict[str, Any], set[str]]:
    """Each column's Arrow type, and the columns that no one type can hold."""
    import pyarrow as pa

    span = {"start": pa.int64(), "end": pa.int64(), "label": pa.string(), "score": pa.float64()}
    types, mixed = {"text": pa.string(), "spans": pa.list_(pa.struct(span))}, set()
    for rows in groups:
        for name in dict.fromkeys(name for row in rows for name in row if name not in mixed):
            try:
                found = pa.array([row.get(name) for row in rows]).type
                both = [pa.schema({name: kind}) for kind in (types.get(name, found), found)]
                types[name] = pa.unify_schemas(both, promote_options="permissive").types[0]
                if "struct<>" in str(types[name]):  # Parquet has no empty struct
                    raise pa.ArrowInvalid
            except (pa.ArrowException, OverflowError):
                types[name] = pa.string()
                mixed.add(name)
    return types, mixed


def _as_text(value: Any) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
