"""A memory of the phrases that a person labelled or rejected."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from spanseed.engine.records import Example, Mention, Prediction, Term, Words
from spanseed.engine.text.phrase_matcher import PhraseMatcher, covered, phrase_key

# One label, and nothing against it, is trusted two times in three.
_DOUBT = 0.5


class PhraseMemory:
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
        self._labelled = PhraseMatcher(key for key, (label, _) in self._trusted.items() if label)

    @classmethod
    def of(cls, examples: Sequence[Example], terms: Sequence[Term]) -> "PhraseMemory":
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
        labelled = PhraseMatcher(key for key, votes in counts.items() if any(votes))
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
