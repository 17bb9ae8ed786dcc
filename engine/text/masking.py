"""Masking the entities of chosen types, or giving them pseudonyms."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import regex

from spanseed.engine.records import Document, Sentence, Span, Status, outer_first

_PART = regex.compile(r"\p{Lu}[\p{L}\p{M}]{2,}")
# Finer than our words, so that a name is found in "JohnSmith2" and in unspaced scripts too.
_TOKEN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lu}\p{M}]+(?!\p{Ll})"
    r"|\p{N}+|[\p{L}\p{M}]+|\p{S}"
)
_NOT_NAMES = frozenset({"the", "and", "for", "mrs", "von", "van", "der"})


class Masker:
    """Whatever was labelled once is masked everywhere, also where nobody labelled it.

    So is each capitalised word of it, such as the "Smith" of "John Smith". Show it every document
    with `learn` before asking for any with `masked`.
    """

    def __init__(self, labels: Collection[str], *, pseudonyms: bool) -> None:
        self._labels, self._pseudonyms = labels, pseudonyms
        self._wholes: dict[tuple[str, ...], str] = {}  # each one's mask
        self._parts: dict[str, str] = {}
        self._joined: dict[str, str] = {}  # neighbouring words of a name, run together
        self._lengths: dict[str, set[int]] = {}  # of the wholes, by their first token
        self._numbers: Counter[str] = Counter()

    def learn(self, documents: Iterable[Document]) -> None:
        texts = {
            document.text[span.start : span.end]: span.label
            for document in documents
            for span in document.spans
            if span.label in self._labels
        }
        # Full names first, so that a surname alone gets the same pseudonym.
        for text in sorted(texts, key=lambda text: len(_key(text)) < 2):
            if (key := _key(text)) not in self._wholes:
                known = self._parts.get(key[0]) if len(key) == 1 else None
                self._wholes[key] = mask = known or self._new_mask(texts[text])
                self._lengths.setdefault(key[0], set()).add(len(key))
                for start, end in combinations(range(len(key) + 1), 2) if len(key) < 6 else ():
                    if end - start > 1:  # as in an e-mail address
                        self._joined.setdefault("".join(key[start:end]), mask)
                for part in set(map(str.casefold, _PART.findall(text))) - _NOT_NAMES:
                    self._parts.setdefault(part, mask)

    def masked(self, document: Document) -> Document:
        """It has no columns and no source, since those may name the same people."""
        masks = sorted(self._places(document), key=outer_first)
        hidden = bytearray(len(document.text))
        for mask in masks:
            hidden[mask.start : mask.end] = b"\1" * (mask.end - mask.start)
        others = [span for span in document.spans if 1 not in hidden[span.start : span.end]]
        places = [*((mask, True) for mask in masks), *((span, False) for span in others)]
        pieces, spans, position, length = [], [], 0, 0
        for place, is_mask in sorted(places, key=lambda pair: pair[0].start):
            if place.start >= position:
                own = place.label if is_mask else document.text[place.start : place.end]
                pieces += [document.text[position : place.start], own]
                length += place.start - position + len(own)
                if not is_mask:
                    spans.append(replace(place, start=length - len(own), end=length))
            if is_mask or place.start >= position:
                position = max(position, place.end)
        text = "".join(pieces) + document.text[position:]
        whole = Sentence(((0, len(text)),), tuple(spans), Status.CONFIRMED)
        return Document(text, (whole,), number=document.number)

    def _places(self, document: Document) -> Iterator[Span]:
        """What to hide, each with its mask for a label."""
        for span in document.spans:
            if span.label in self._labels:
                mask = self._wholes[_key(document.text[span.start : span.end])]
                yield Span(span.start, span.end, mask)
        tokens = list(_TOKEN.finditer(document.text))
        folded = [token[0].casefold() for token in tokens]
        for number, token in enumerate(tokens):
            for length in self._lengths.get(folded[number], ()):
                key = tuple(folded[number : number + length])
                if mask := self._wholes.get(key, ""):
                    yield Span(token.start(), tokens[number + len(key) - 1].end(), mask)
            part = self._parts.get(folded[number]) if token[0][0].isupper() else None
            if mask := part or self._joined.get(folded[number], ""):
                yield Span(token.start(), token.end(), mask)

    def _new_mask(self, label: str) -> str:
        self._numbers[label] += 1
        return (
            f"[{label.upper()} {self._numbers[label]}]"
            if self._pseudonyms
            else f"[{label.upper()}]"
        )


def _key(text: str) -> tuple[str, ...]:
    return tuple(token.casefold() for token in _TOKEN.findall(text)) or (text,)
