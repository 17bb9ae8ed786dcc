"""Finding known phrases in a sentence."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache

from spanseed.engine.records import Mention, Words
from spanseed.engine.text.tokenize import words_of

_LONGEST_ACRONYM = 3
_TYPOGRAPHIC = str.maketrans("‘’ʼ“”„‐‑–−", "'''\"\"\"----")


def phrase_key(words: Words) -> str:
    """The same for the same phrase, however it was cut into words and whatever its letter case."""
    return "".join(map(_word_key, words))


@lru_cache(maxsize=2**16)
def _word_key(word: str) -> str:
    return "".join(f"{part if _is_acronym(part) else part.casefold()} " for part in words_of(word))


def _is_acronym(word: str) -> bool:
    """These keep their capitals, or labelling ALL and WHO would match every other sentence."""
    return word.isupper() and 1 < len(word) <= _LONGEST_ACRONYM


class PhraseMatcher:
    """Finds any of many phrases, by their keys, in time that does not depend on their number."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {k[: n + 1] for k in self._keys for n, c in enumerate(k) if c == " "}

    def find(self, words: Words, taken: Container[int] = ()) -> Iterator[tuple[int, int, str]]:
        """Start, end and key of the longest matches, from the left. None covers a `taken` word."""
        keys, free = [_word_key(word) for word in words], 0
        for start, key in enumerate(keys):
            end, longest = start + 1, None
            while start >= free and key in self._beginnings and end - 1 not in taken:
                if key in self._keys:
                    longest = (start, end, key)
                key += keys[end] if end < len(keys) else "\0"
                end += 1
            if longest:
                yield longest
                free = longest[1]


class TermSearch:
    """Finds terms as people type them: in any letter case, and with any kind of quote or dash.

    A term that is just a short acronym keeps its capitals.
    """

    def __init__(self, terms: Sequence[str]) -> None:
        self._acronyms = PhraseMatcher(phrase_key([term]) for term in terms if _is_acronym(term))
        self._others = PhraseMatcher(phrase_key([_plain(t)]) for t in terms if not _is_acronym(t))

    def find(self, words: Words, taken: set[int]) -> list[tuple[int, int]]:
        """The start and end of each match, in order. None covers a `taken` word."""
        found = [match[:2] for match in self._others.find(list(map(_plain, words)), taken)]
        taken = taken.union(*(range(*match) for match in found))
        return sorted(found + [match[:2] for match in self._acronyms.find(words, taken)])


def _plain(text: str) -> str:
    return text.translate(_TYPOGRAPHIC).lower()


def covered(mentions: Iterable[Mention]) -> set[int]:
    """The numbers of the words in these mentions."""
    return {number for mention in mentions for number in range(mention.start, mention.end)}
