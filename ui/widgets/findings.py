"""Lists of places that deserve a look, each a click from the editor."""

import html
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import streamlit as st

from spanseed.ui.navigation import go_to
from spanseed.ui.widgets.text import counted
from spanseed.workflows.annotation import editor
from spanseed.workflows.quality.report import Dispute, LabelledWords
from spanseed.workflows.records import Project, StoredSentence

_AT_A_TIME = 20
_CONTEXT_WORDS = 14


class Finding(NamedTuple):
    """A sentence, the words in question, and what to say of them."""

    place: LabelledWords
    note: str


def findings(project: Project, found: Sequence[Finding], key: str) -> None:
    limit = st.session_state.get(f"{key}-limit", _AT_A_TIME)
    cards = editor.cards_of(project, [place.sentence_id for place, _ in found[:limit]])
    stored = {card.sentence.id: card.sentence for card in cards}
    for place, note in found[:limit]:
        if sentence := stored.get(place.sentence_id):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(_as_html(sentence, place, note), width="stretch")
                if st.button("Open", key=f"{key}-{place}-{note}", type="tertiary"):
                    go_to("Label", sentence=sentence.id)
    if len(found) > limit:
        st.button(
            f"Show more ({counted(len(found) - limit, 'other')})",
            key=f"{key}-more",
            on_click=st.session_state.update,
            args=({f"{key}-limit": limit + _AT_A_TIME},),
        )


def disagreement(dispute: Dispute) -> Finding:
    label, guess = dispute
    if label and guess:
        alike = (label.start, label.end) == (guess.start, guess.end)
        other = guess.label if alike else f"“{guess.text}” as {guess.label}"
        return Finding(label, f"You: {label.label}. The model: {other}.")
    if label:
        return Finding(label, f"You: {label.label}. The model: nothing.")
    assert guess
    return Finding(guess, f"You: nothing. The model: {guess.label}.")


def odd_ones_out(uses: Sequence[LabelledWords]) -> list[Finding]:
    """The uses of one term that differ from its usual label, or all of them if none is usual."""
    (usual, count), *others = Counter(use.label for use in uses).most_common()
    tied = others[0][1] == count
    return [
        Finding(use, f"Here: {use.label or 'nothing'}. Elsewhere: {_tally(uses, use.label)}.")
        for use in uses
        if tied or use.label != usual
    ]


def _tally(uses: Sequence[LabelledWords], but: str | None) -> str:
    counts = Counter(use.label or "nothing" for use in uses if use.label != but)
    return ", ".join(f"{label} ({count}×)" for label, count in counts.most_common())


def _as_html(sentence: StoredSentence, place: LabelledWords, note: str) -> str:
    words = sentence.words
    first, last = max(0, place.start - _CONTEXT_WORDS), min(len(words), place.end + _CONTEXT_WORDS)
    edges = (words[first][0], words[place.start][0], words[place.end - 1][1], words[last - 1][1])
    before, own, after = (html.escape(sentence.slice(*pair)) for pair in pairwise(edges))
    return (
        f'<div class="ss-line" dir="auto">{"…" if first > 0 else ""}{before}'
        f'<mark class="ss-place">{own}</mark>{after}{"…" if last < len(words) else ""}'
        f'<div class="ss-quiet">{html.escape(note)}</div></div>'
    )
