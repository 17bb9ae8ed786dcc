"""Linking mentions to the concepts of a vocabulary."""

import re
import unicodedata
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+|[+#]")
_POSSESSIVE = re.compile(r"['’]s\b")
_PLURAL = re.compile(r"(?<=[a-z]{2})ies\b|(?<=[a-z](?:[cs]h|ss|.x))es?\b|(?<=[a-z]{2}[^\Wsui])s\b")
_LONGEST_ACRONYM = 3


class Synonym(NamedTuple):
    """One row of a vocabulary."""

    text: str
    type: str  # "" where the vocabulary names none
    code: str  # the concept's id; "" in a plain list of terms


def spelling_key(text: str) -> str:
    """The same whatever the letter case, punctuation or English plural. It is stored.

    A short acronym keeps its capitals, so that ALL is not "all".
    """
    words = _WORD.findall(_POSSESSIVE.sub("", unicodedata.normalize("NFKC", text)))
    joined = "".join(words)
    if joined.isupper() and len(joined) <= _LONGEST_ACRONYM:
        return joined
    folded = " ".join(words).casefold()
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", folded) or text.strip()
