"""doccano's JSONL: writing it, and telling apart its members' files. `jsonl` reads the rows."""

import json
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from spanseed.engine.errors import InputError
from spanseed.engine.formats import json_rows, json_spans
from spanseed.engine.formats.columns import beside
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Status
from spanseed.engine.text.documents import text_digest

_OWN_KEYS = (*json_spans.TELLING_KEYS, "label")


def write(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    """Its editor counts UTF-16 units, and its reader wants the same keys in every row."""
    keys: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for document in documents:
            wide = [number for number, sign in enumerate(document.text) if sign > "\uffff"]
            label = [
                [
                    span.start + bisect_left(wide, span.start),
                    span.end + bisect_left(wide, span.end),
                    span.label,
                ]
                for span in document.spans
            ]
            row = {"text": document.text, "label": label} | beside(document, _OWN_KEYS)
            if wide:
                row[json_spans.UNIT_KEY] = "utf16"
            keys |= dict.fromkeys(row)
            waiting.write(f"{json.dumps(row)}\n")
        waiting.seek(0)
        stream.writelines(json_rows.line_of(keys | json.loads(line)) for line in waiting)


class Members:
    """An export has every text in each member's file, empty where she did not label it."""

    def __init__(self, files: Iterable[File], encoding: str | None) -> None:
        self._holders: dict[tuple[str, bytes], list[tuple[str, bool]]] = defaultdict(list)
        for file in files:
            try:
                for _, _, row in json_rows.rows(file, encoding) if file.suffix == ".jsonl" else ():
                    spans = row.get("label", row.get("entities"))
                    if not (
                        "id" in row and isinstance(row.get("text"), str) and isinstance(spans, list)
                    ):
                        break
                    self._holders[_key(row["id"], row["text"])].append((file.name, bool(spans)))
            except InputError:  # reading it will say what is wrong
                continue

    def own(self, file: File, documents: Iterable[Document], notes: Notes) -> Iterator[Document]:
        """Without the texts that she passed over. One that all did comes once, unconfirmed."""
        for document in documents:
            holders = self._holders.get(_key(document.columns.get("id"), document.text), [])
            labelling = [name for name, labelled in holders if labelled]
            is_nobodys = file.name.endswith("/unknown.jsonl")  # where older versions put them
            if len({name for name, _ in holders}) < 2 and not (holders and is_nobodys):
                yield document
            elif file.name in labelling:
                notes.add(
                    "Texts that several members labelled, kept once for each",
                    file.name != labelling[0],
                )
                yield document
            elif not labelling and file.name == holders[0][0]:
                notes.add("Texts that no member labelled, left unconfirmed")
                bare = (replace(sentence, status=Status.UNSEEN) for sentence in document.sentences)
                yield replace(document, sentences=tuple(bare))


def _key(number: object, text: str) -> tuple[str, bytes]:
    return str(number), text_digest(text)
