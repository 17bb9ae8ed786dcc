"""Writing shots out as the parts of a demonstration, which [SEP] will separate."""

from collections.abc import Sequence
from dataclasses import replace

from spanseed.engine.methods.demonstration.settings import Template
from spanseed.engine.records import Example, Words
from spanseed.engine.text.tokenize import words_of


def render(shots: Sequence[Example], template: Template, *, retrieved: bool) -> list[Words]:
    match template:
        case "no-context":
            return [_statements(shot) for shot in shots]
        case "context" if retrieved:
            return [part for shot in shots for part in (shot.words, _statements(shot))]
        case "context":
            return [(*shot.words, *_statements(shot)) for shot in shots]
        case "lexical":
            return [_with_type_names(shot) for shot in shots]


def clip(shot: Example, reach: int) -> Example:
    """Keep `reach` words before the first mention and after the last."""
    start, end = max(0, shot.mentions[0].start - reach), shot.mentions[-1].end + reach
    moved = (replace(m, start=m.start - start, end=m.end - start) for m in shot.mentions)
    return Example(shot.words[start:end], tuple(moved))


def _statements(shot: Example) -> Words:
    return tuple(
        word
        for m in shot.mentions
        for word in (*shot.words[m.start : m.end], "is", *words_of(m.label), ".")
    )


def _with_type_names(shot: Example) -> Words:
    words = list(shot.words)
    for mention in reversed(shot.mentions):
        words[mention.start : mention.end] = words_of(mention.label)
    return tuple(words)
