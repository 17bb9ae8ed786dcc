"""Showing the person's text as text. Streamlit reads nearly every string as Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import quote

import streamlit as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.intervals import Interval
from spanseed.engine.records import Document, Sentence, layers
from spanseed.workflows.records import StoredType

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Arrows, dashes, :emoji: and links are made after escapes are read. A word joiner breaks them up.
_REWRITTEN = re.compile(r"(?<=[-<>~])(?=[->=])|(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)")


def literal(text: str) -> str:
    """For the places that take nothing but Markdown."""
    return _PUNCTUATION.sub(r"\\\1", _REWRITTEN.sub("\u2060", " ".join(text.split())))


def link(title: str, url: str) -> str:
    return f"[{title}]({quote(url, safe=':/%')})"


def styled(text: str, style: str) -> None:
    st.html(f'<div class="ss-{style}">{html.escape(text)}</div>')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size: int) -> str:
    return f"{size / 10**6:,.{0 if size >= 10**7 else 1}f} MB"


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(5, 5 * round(seconds / 5)), "second")
    if seconds < 2 * 3600:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


def percent(share: float) -> str:
    return f"{round(100 * share)}%"


def in_range(interval: Interval) -> str:
    return f"{percent(interval.value)} ({round(100 * interval.low)}–{percent(interval.high)})"


def chips(notes: Iterable[tuple[StoredType, str]]) -> None:
    items = "".join(
        f'<span class="ss-chip" style="--colour:{html.escape(entity_type.colour)}">'
        f"{html.escape(entity_type.name)}<small>{html.escape(note)}</small></span>"
        for entity_type, note in notes
    )
    st.html(f'<div class="ss-chips">{items}</div>')


def highlighted(sample: Iterable[tuple[Document, Sentence]], colours: Mapping[str, str]) -> None:
    """Spans that overlap others are drawn on further lines."""
    lines = []
    for document, sentence in sample:
        for spans in layers(sentence.spans):
            line, position = "", sentence.start
            for span in spans:
                colour = html.escape(colours.get(span.label, "gray"))
                line += html.escape(document.text[position : span.start])
                line += f'<mark style="--colour:{colour}">'
                line += html.escape(document.text[span.start : span.end])
                line += f"<small>{html.escape(span.label)}</small></mark>"
                position = span.end
            line += html.escape(document.text[position : sentence.end])
            lines.append(f'<div class="ss-line" dir="auto">{line}</div>')
    st.html("".join(lines))


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except (SpanseedError, OSError) as error:
        st.error(literal(str(error)), icon=":material/error:")


def limited(text: str, limit: int, what: str) -> str:
    """Use this in place of a box's `max_chars`, which drops a longer paste without a word."""
    if len(text) > limit:
        raise SpanseedError(f"{what} can have {limit:,} characters, and this has {len(text):,}.")
    return text
