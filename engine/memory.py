"""A memory of the words that were labelled or rejected, and finding them again."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from spanseed.engine.protocols import Words
from spanseed.engine.records import Example, Mention, Prediction, Term
from spanseed.engine.words import words_of

_LONGEST_ACRONYM = 3
# One label, and nothing against it, is trusted two times in three.
_DOUBT = 0.5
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


class Phrases:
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
        self._acronyms = Phrases(phrase_key([term]) for term in terms if _is_acronym(term))
        self._others = Phrases(phrase_key([_plain(t)]) for t in terms if not _is_acronym(t))

    def find(self, words: Words, taken: set[int]) -> list[tuple[int, int]]:
        """The start and end of each match, in order. None covers a `taken` word."""
        found = [match[:2] for match in self._others.find(list(map(_plain, words)), taken)]
        taken = taken.union(*(range(*match) for match in found))
        return sorted(found + [match[:2] for match in self._acronyms.find(words, taken)])


def _plain(text: str) -> str:
    return text.translate(_TYPOGRAPHIC).lower()


class Memory:
    """How often each phrase got each label. The label "" counts the times that it was no entity.

    `rejected_as` has the types that a phrase is not of, where nothing else is known against it.
    """

    def __init__(
        self, counts: dict[str, dict[str, int]], rejected_as: dict[str, list[str]]
    ) -> None:
        self.counts, self.rejected_as = counts, rejected_as
        self._trusted = {
            key: (label, count / (sum(votes.values()) + _DOUBT))
            for key, votes in counts.items()
            for label, count in [max(votes.items(), key=lambda vote: vote[1])]
        }
        self._labelled = Phrases(key for key, (label, _) in self._trusted.items() if label)

    @classmethod
    def of(cls, examples: Sequence[Example], terms: Sequence[Term]) -> "Memory":
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for m in example.mentions:
                counts[phrase_key(example.words[m.start : m.end])][m.label] += 1
        typed = [term for term in terms if term.rejected_as]
        for term in terms:
            if not term.rejected_as:
                counts[phrase_key(term.words)][term.label or ""] += 1
        rejected_as: dict[str, set[str]] = defaultdict(set)
        for term in typed:
            key = phrase_key(term.words)
            if term.rejected_as in counts.get(key, ()):  # the votes for that type must be weighed
                counts[key][""] += 1
            else:
                rejected_as[key].add(term.rejected_as or "")
        labelled = Phrases(key for key, votes in counts.items() if any(votes))
        passed_over = Counter(
            key
            for example in examples
            for _, _, key in labelled.find(example.words, covered(example.mentions))
            if example.unchecked.isdisjoint(counts[key])
        )
        for key, times in passed_over.items():  # many of these are the rejections over again
            counts[key][""] = max(times, counts[key][""])
        return cls(
            {key: dict(votes) for key, votes in counts.items()},
            {key: sorted(labels) for key, labels in rejected_as.items()},
        )

    def recall(self, words: Words) -> list[Mention]:
        """The remembered mentions, each scored by how consistently it was labelled so."""
        found = self._labelled.find(words)
        return [Mention(start, end, *self._trusted[key]) for start, end, key in found]

    def amend(self, words: Words, guess: Prediction, recalled: Iterable[Mention]) -> Prediction:
        """Drop what the person mostly rejects, and add what she mostly labels but was missed."""
        kept = [m for m in guess.mentions if not self._is_rejected(words[m.start : m.end], m.label)]
        taken = covered(kept)
        added = [
            m
            for m in recalled
            if (m.score or 0.0) > 0.5 and taken.isdisjoint(range(m.start, m.end))
        ]
        return replace(
            guess,
            mentions=tuple(sorted(kept + added, key=lambda mention: mention.start)),
            confidence=min([guess.confidence, *(m.score or 0.0 for m in added)]),
        )

    def _is_rejected(self, words: Words, label: str) -> bool:
        usual, trust = self._trusted.get(key := phrase_key(words), (None, 0.0))
        return (usual == "" and trust > 0.5) or label in self.rejected_as.get(key, ())


def covered(mentions: Iterable[Mention]) -> set[int]:
    """The numbers of the words in these mentions."""
    return {number for mention in mentions for number in range(mention.start, mention.end)}
