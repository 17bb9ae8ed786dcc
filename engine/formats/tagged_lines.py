"""A sentence on each line, as word|TAG (spaCy's IOB) or word/TAG (Stanford's)."""

from collections.abc import Iterator

from spanseed.engine.errors import InputError
from spanseed.engine.formats import conll
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example
from spanseed.engine.text import tag_schemes

_SIGNS = "|/"


def recognises(head: str) -> bool:
    return _sign(head) is not None


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    head = file.head(options.encoding)
    sign = _sign(head) or _SIGNS[0]
    fields = min(token.count(sign) for token in head.split() if sign in token)  # 2: word|POS|TAG
    normalised = tag_schemes.normaliser(token.rpartition(sign)[2] for token in head.split())

    def sentences() -> Iterator[Example]:
        for number, line in enumerate(file.lines(options.encoding), start=1):
            rows = [token.rsplit(sign, fields) for token in line.split()]
            if faulty := next(
                (row for row in rows if len(row) < 2 or not (row[0] and row[-1])), None
            ):
                raise InputError(
                    file.name, number, f"“{sign.join(faulty)[:40]}” is no word{sign}TAG"
                )
            if rows:
                tags = [normalised(row[-1]) for row in rows] if options.labels else []
                yield Example(tuple(row[0] for row in rows), tag_schemes.to_mentions(tags))

    return conll.grouped(sentences(), options.labels, options, notes)


def _sign(head: str) -> str | None:
    """With one word on each line, it is CoNLL."""
    tokens = head.split()[:2000]
    if not any(len(line.split(maxsplit=1)) > 1 for line in head.splitlines()):
        return None
    for sign in _SIGNS:
        tags = [token.rpartition(sign)[2] for token in tokens if sign in token[1:]]
        if len(tags) >= 0.9 * len(tokens) and sum(map(tag_schemes.is_tag, tags)) >= len(tags) / 2:
            return sign
    return None
