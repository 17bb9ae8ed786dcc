"""Masking the entities of chosen types, or giving them pseudonyms."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import regex

from spanseed.engine.records import Document, Sentence, Span, Status, outer_first
from spanseed.engine.text.tag_schemes import name_key

_PART = regex.compile(r"\p{Lu}\p{M}*\p{L}[\p{L}\p{M}]*")
_ELIDED_PART = regex.compile(rf"\b\p{{Lu}}['’]{_PART.pattern}")  # "O'Brien", beside its "Brien"
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+")
_STROKES = str.maketrans("łøđħ\u0131", "lodhi")  # letters that Unicode does not take apart
# Finer than our words, so that a name is found in "JohnSmith2" and in unspaced scripts too.
_TOKEN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Hangul}]|\p{Lu}?[\p{Ll}\p{M}]+"
    r"|[\p{Lu}\p{M}]+(?!\p{Ll})|\p{N}+|[\p{L}\p{M}]+|\p{S}"
)
_NOT_NAMES = frozenset("the and for of in at mr ms mrs dr st von van der de la".split())  # noqa: SIM905
# "Müllers" gives "Müller" away, but "Bob" is not "Bo".
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3
_JOINED_LENGTHS = (2, 3)
# The verb "was" does not give the syndrome WAS away, but "lee@" would LEE.
_LONGEST_ACRONYM, _PLAIN_WORD = 3, regex.compile(r"(?<!\S)\p{L}+\p{P}?(?!\S)")

_Key = tuple[str, ...]


class Masker:
    """Whatever was labelled once is masked everywhere, also where nobody labelled it.

    So is each capitalised word of it, such as the "Smith" of "John Smith". Show it every label
    with `learn` before asking for any document with `masked`.
    """

    def __init__(self, labels: Collection[str], *, pseudonyms: bool) -> None:
        self._labels, self._pseudonyms = set(map(name_key, labels)), pseudonyms
        self._wholes: dict[_Key, str] = {}  # each one's mask
        self._parts: dict[_Key, str] = {}
        self._joined: dict[str, str] = {}  # neighbouring words of a name, run together
        self._lengths: dict[str, set[int]] = {}  # of the wholes and parts, by their first token
        self._acronyms: set[str] = set()  # that were labelled in capitals only
        self._numbers: Counter[str] = Counter()

    def learn(self, marked: Iterable[tuple[str, str]]) -> None:
        """From texts, each with its label."""
        texts = {text: label for text, label in marked if name_key(label) in self._labels}
        short = [text for text in texts if len(text) <= _LONGEST_ACRONYM and text.isalpha()]
        self._acronyms |= {text.casefold() for text in short if text.isupper()} - set(short)
        # Full names first, so that a surname alone gets the same pseudonym.
        for text in sorted(texts, key=lambda text: len(text.split()) < 2):
            if (key := _key(text)) not in self._wholes:
                self._wholes[key] = mask = self._parts.get(key) or self._new_mask(texts[text])
                words = _PART.findall(text) + _ELIDED_PART.findall(text)
                parts = [_key(word) for word in words if word.casefold() not in _NOT_NAMES]
                for part in parts:
                    self._parts.setdefault(part, mask)
                for own in (key, *parts):
                    self._lengths.setdefault(own[0], set()).add(len(own))
                for start, end in combinations(range(len(key) + 1), 2) if len(key) < 6 else ():
                    if end - start > 1:  # as in an e-mail address, or in capitals
                        self._joined.setdefault("".join(key[start:end]), mask)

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
            if name_key(span.label) in self._labels:
                mask = self._wholes[_key(document.text[span.start : span.end])]
                yield Span(span.start, span.end, mask)
        tokens = list(_TOKEN.finditer(document.text))
        folded = [_folded(token[0]) for token in tokens]
        for number, token in enumerate(tokens):
            word, is_capitalised = folded[number], token[0][0].isupper()
            runs = [folded[number : number + length] for length in self._lengths.get(word, ())]
            keys = [(tuple(run), len(run)) for run in runs]
            # "MCDONALD" is one token, where "McDonald" is two.
            runs = [folded[number : number + length] for length in _JOINED_LENGTHS]
            keys += [(("".join(run),), len(run)) for run in runs]
            if token[0] in self._acronyms and _PLAIN_WORD.match(document.text, token.start()):
                keys = [(key, length) for key, length in keys if length > 1]
            for key, length in keys:
                part = self._parts.get(key, "") if is_capitalised else ""
                if mask := self._wholes.get(key, part):
                    yield Span(token.start(), tokens[number + length - 1].end(), mask)
            inflected = self._by_stem(word) if is_capitalised and word not in self._lengths else ""
            if mask := self._joined.get(word) or inflected:
                yield Span(token.start(), token.end(), mask)

    def _by_stem(self, word: str) -> str:
        sizes = range(max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word))
        return next(filter(None, (self._parts.get((word[:size],)) for size in sizes)), "")

    def _new_mask(self, label: str) -> str:
        self._numbers[label] += 1
        return (
            f"[{label.upper()} {self._numbers[label]}]"
            if self._pseudonyms
            else f"[{label.upper()}]"
        )


def _key(text: str) -> _Key:
    return tuple(map(_folded, _TOKEN.findall(text))) or (text,)


def _folded(token: str) -> str:
    """People often type a name without its accents, but a short "Lê" is not "le"."""
    folded = unicodedata.normalize("NFD", token.casefold())
    bare = _ACCENTS.sub("", folded).translate(_STROKES)
    return unicodedata.normalize("NFC", bare if len(bare) >= _SHORTEST_STEM else folded)
