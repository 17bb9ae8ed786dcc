"""Copies for people to read: highlighted HTML and Word, and plain text."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import TextIO

from spanseed.engine.formats.columns import title_of
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Span

_TINTS = ("CFE3FD", "FDE0C5", "CBEBD3", "F8D0E8", "E0D8FB", "F5E9BD", "C4EAEF", "F9D2D0")
_LEGEND = "A question mark after a type marks a suggestion that nobody has reviewed."
_HEAD = f"""<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Highlighted documents</title>
<style>
html {{ background: #fff; color: #111 }}
body {{ max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1.05rem/1.8 sans-serif }}
div {{ white-space: pre-wrap; overflow-wrap: anywhere }}
mark {{ padding: 0.1em 0.25em; border-radius: 0.3em; print-color-adjust: exact }}
mark::after {{ content: attr(title); margin-inline-start: 0.4em; font: bold 0.6em sans-serif }}
</style>
<p><small>{_LEGEND}</small></p>
"""
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLANK_LINE = re.compile(r"\r?\n\s*\n")


class _Tints(dict[str, str]):
    def __init__(self) -> None:
        self._spare = cycle(_TINTS)

    def __missing__(self, label: str) -> str:
        return self.setdefault(label, next(self._spare))


def write_html(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    stream.write(_HEAD)
    tints = _Tints()
    for document in documents:
        stream.write(f'<h2>{html.escape(_title(document))}</h2>\n<div dir="auto">')
        for text, span in _runs(document):
            if span:
                stream.write(f'<mark title="{html.escape(_caption(span))}" ')
                stream.write(f'style="background:#{tints[span.label]}">{html.escape(text)}</mark>')
            else:
                stream.write(html.escape(text))
        stream.write("</div>\n")


def write_word(documents: Iterable[Document], path: Path, notes: Notes) -> None:
    import docx
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    book, tints = docx.Document(), _Tints()
    book.core_properties.author = book.core_properties.comments = ""
    last = book.add_paragraph(_LEGEND)  # inserting before it is quick, and appending is not
    heading = book.styles["Heading 2"]
    for document in documents:
        last.insert_paragraph_before(_NOT_IN_XML.sub(" ", _title(document)), heading)
        paragraph = last.insert_paragraph_before()
        for text, span in _runs(document):
            for number, part in enumerate(_BLANK_LINE.split(_NOT_IN_XML.sub(" ", text))):
                paragraph = last.insert_paragraph_before() if number else paragraph
                run = paragraph.add_run(part.replace("\r\n", "\n"))
                if span:
                    shade = {qn("w:val"): "clear", qn("w:fill"): tints[span.label]}
                    run.element.get_or_add_rPr().append(OxmlElement("w:shd", shade))
            if span:
                paragraph.add_run(_NOT_IN_XML.sub(" ", _caption(span))).font.superscript = True
    book.save(str(path))


def write_text(documents: Iterable[Document], stream: TextIO, notes: Notes) -> None:
    for document in documents:
        stream.write(
            f"=== {' '.join(_title(document).split())} ===\n\n{document.text.rstrip()}\n\n"
        )


def _runs(document: Document) -> Iterator[tuple[str, Span | None]]:
    position = 0
    for span in document.spans:
        yield document.text[position : span.start], None
        yield document.text[span.start : span.end], span
        position = span.end
    yield document.text[position:], None


def _title(document: Document) -> str:
    if not (document.source or document.columns):
        return f"Document {document.number}"
    return title_of(document.columns, document.source, document.number, alone=False)


def _caption(span: Span) -> str:
    return span.label + ("?" if span.score is not None else "")
