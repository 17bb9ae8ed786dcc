"""A sentence on each line, as word|TAG (spaCy's IOB) or word/TAG (Stanford's)."""

import re
from collections.abc import Iterator

from spanseed.engine.errors import InputError
from spanseed.engine.formats import conll
from spanseed.engine.formats.conll_layout import DOCUMENT_MARKER
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example
from spanseed.engine.text import tag_schemes

_SIGNS = "|/"
_TAGS_TO_LINE_END = r"(O|[BI]-\S+)( (O|[BI]-\S+))+ *\r?$"
_UNREAD = {
    "in the text, as OpenNLP and MUC write them": r"<START(:\S+)?> |(?i:<ENAMEX )",
    "in the text, as <PERSON>…</PERSON>": r"<([A-Z_]{3,30})>[^<\n]{1,80}</\1> \w",
    "on some words only, or after a _": r"\w[/_|]B-(\w{1,80}) \S{1,80}[/_|]I-\1"
    r"|(\w_O \S{1,80}){2}_O",
    "on lines of their own": r"^(?=[^\n]*B-)" + _TAGS_TO_LINE_END,
    "after a tab; name it .tsv": r"\t(?=[^\t\n]*B-)" + _TAGS_TO_LINE_END,
    "that are numbers; see --tag-names": r"\A(?=(?s:.*)[ \t]0\r?\n(\r?\n|\S+[ \t]0\b))"
    r"(\S+[ \t]\d{1,2}\r?\n(\r?\n)?){5}",
}


def recognises(head: str) -> bool:
    return _sign(head) is not None


def refuse_unread_labels(source: str, head: str) -> None:
    """For a file that would otherwise be read as plain text."""
    for what, pattern in _UNREAD.items():
        if re.search(pattern, head, re.MULTILINE):
            cause = f"seems to hold tags {what}. To read it as plain text, add --tags none"
            raise InputError(source, None, cause)


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    head = file.head(options.encoding)
    sign = _sign(head) or _SIGNS[0]
    fields = min(token.count(sign) for token in head.split() if sign in token)  # 2: word|POS|TAG
    sample = {token.rpartition(sign)[2] for token in head.split()}
    if options.labels and tag_schemes.are_syntax(sample):
        raise InputError(file.name, None, "its tags are of syntax, not entities; see --tags none")
    if options.labels and tag_schemes.mark_word_pieces(sample):
        raise InputError(file.name, None, tag_schemes.WORD_PIECES)
    normalised = tag_schemes.normaliser(sample)

    def sentences() -> Iterator[Example | None]:
        for number, line in enumerate(file.lines(options.encoding), start=1):
            rows = [token.rsplit(sign, fields) for token in line.split()]
            if faulty := next(
                (row for row in rows if len(row) < 2 or not (row[0] and row[-1])), None
            ):
                raise InputError(
                    file.name, number, f"“{sign.join(faulty)[:40]}” is no word{sign}TAG"
                )
            if rows and rows[0][0] == DOCUMENT_MARKER:
                yield None
            elif rows:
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
        tags = list(map(tag_schemes.normaliser(tags), tags))
        is_bare = "O" in tags and all(map(str.isupper, tags))
        is_scheme = sum(map(tag_schemes.is_tag, tags)) >= len(tags) / 2
        if len(tags) >= 0.9 * len(tokens) and (is_bare or is_scheme):
            return sign
    return None
