"""Cutting text into words, with exact offsets.

Words are fine (`IL`, `-`, `2`; one per Chinese character) so that every span edge can be selected.
None is over 200 characters long, so that text with no spaces in it can be shown too.
"""

import re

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


def split_words(text: str) -> list[Extent]:
    return [match.span() for match in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in split_words(text)) or (text,)


def spaced(text: str) -> str:
    """With spaces around each character that is a word by itself, as a search index needs."""
    return (_ASCII_ALONE if text.isascii() else _ALONE).sub(r" \g<0> ", text)
