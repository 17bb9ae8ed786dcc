"""Cutting text into words and sentences, with exact offsets.

Words are fine (`IL`, `-`, `2`; one per Chinese character) so that every span edge can be selected.
None is over 200 characters long, so that text with no spaces in it can be shown too.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from spanseed.engine.records import Extent

# Text with no full stop in it is still cut into pieces that a person can read on one screen.
MAX_SENTENCE_WORDS = 200

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_WORD = regex.compile(
    rf"""
      (?:\p{{Lu}}\.){{2,9}}+(?!\p{{L}}) | (?:e\.g|i\.e)\.               # U.S. and e.g.
    | {_LETTER} (?: {_LETTER} | [\p{{M}}\u200c\u200d] | (?<=\d)[.,](?=\d) ){{0,199}}+   # 2.5
    | \p{{Regional_Indicator}}{{2}}
    | [^\s\x1c-\x1f] (?: \p{{Grapheme_Extend}} | \p{{M}} | \p{{Emoji_Modifier}}
                       | \u200d\p{{Extended_Pictographic}}? ){{0,199}}+  # any other one sign
    """,
    regex.VERBOSE | regex.V1,
)
# The same for plain ASCII, in a third of the time.
_ASCII_WORD = re.compile(
    r"(?:[A-Z]\.){2,9}+(?![A-Za-z])|(?:e\.g|i\.e)\."
    r"|[A-Za-z0-9](?:[A-Za-z0-9]|(?<=\d)[.,](?=\d)){0,199}+|\S"
)
_ALONE = regex.compile(rf"[{_UNSPACED}\p{{S}}]")
_ASCII_ALONE = re.compile(r"[$+<=>^`|~]")
_STOPS = frozenset(".!?…؟।")
_FULL_WIDTH_STOPS = frozenset("。！？")
_CLOSERS = frozenset("\"'”’»)]」』）")
_ENDINGS = _STOPS | _FULL_WIDTH_STOPS | _CLOSERS
_ABBREVIATION = regex.compile(
    r"(?i)dr|mr|mrs|ms|prof|st|mt|vs|cf|al|fig|figs|eq|approx|ca|resp|vol|pp|sec|art|para"
)
_BEFORE_A_NUMBER = regex.compile(
    r"(?i)no|nos|nr|p|ref|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_SENTENCE_OPENER = regex.compile(
    r"A|An|The|This|That|These|Those|It|He|She|We|They|There|Then|In|On|At|After|But|However"
)
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
# A line shorter than this was ended on purpose; a longer one may only have been wrapped.
_WRAPPED_LINE = 50


def split_words(text: str) -> list[Extent]:
    return [match.span() for match in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in split_words(text)) or (text,)


def spaced(text: str) -> str:
    """With spaces around each character that is a word by itself, as a search index needs."""
    return (_ASCII_ALONE if text.isascii() else _ALONE).sub(r" \g<0> ", text)


def sentence_starts(text: str, words: Sequence[Extent]) -> Iterator[int]:
    """The number of each word that opens a sentence, but for the very first."""
    line_start, uncased = 0, text.islower()
    for number, (before, word) in enumerate(pairwise(words), start=1):
        gap = text[before[1] : word[0]]
        if gap in ("", " ") and text[before[1] - 1] not in _ENDINGS:
            continue  # nearly always
        new_line = "\n" in gap or "\r" in gap
        short_line = new_line and before[1] - line_start < _WRAPPED_LINE
        if (
            (gap != " " and gap and _BLANK_LINE.search(gap))
            or (short_line and not text[word[0]].islower())
            or _follows_stop(text, words, number, new_line, uncased)
        ):
            yield number
        if new_line:
            line_start = word[0]


def _follows_stop(
    text: str, words: Sequence[Extent], number: int, new_line: bool, uncased: bool
) -> bool:
    def word_at(index: int) -> str:
        return text[slice(*words[index])] if index >= 0 else ""

    stop = number - 1
    while stop > max(0, number - 4) and word_at(stop) in _CLOSERS:
        stop -= 1
    mark = word_at(stop)
    if mark[-1] not in _STOPS and mark not in _FULL_WIDTH_STOPS:
        return False

    word, before = word_at(number), word_at(stop - 1)
    if mark in _FULL_WIDTH_STOPS:
        return word not in _CLOSERS and word not in _FULL_WIDTH_STOPS
    if words[number - 1][1] == words[number][0] or word in _STOPS or word in (",", ";", ")"):
        return False
    if mark == "." and _ABBREVIATION.fullmatch(before):
        return False
    if mark == "." and word[0].isdigit() and _BEFORE_A_NUMBER.fullmatch(before):
        return False
    if new_line:
        return True
    if mark == "." and words[stop - 1][1] < words[stop][0] and before.isdigit() and word.isdigit():
        return False  # "p < 0 . 05", in text that was once cut into words
    # "J. Smith" and "U.S. Army" go on; "vitamin D. It" and "the U.S. Then" do not.
    if len(mark) > 1 or (mark == "." and len(before) == 1 and before.isupper()):
        return bool(_SENTENCE_OPENER.fullmatch(word))
    return not word[0].islower() or (uncased and len(before) > 1)
