"""Finding the concept that a spelling stands for: by the letters, and by the meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from spanseed.engine.linking import spelling_key
from spanseed.engine.linking.meaning import PhraseEncoder
from spanseed.engine.models.windows import Floats

_Concept = TypeVar("_Concept", bound=Hashable)

# A term's likeness to a mention is a weighted mean of three cosines. docs/concepts.md has how
# these were chosen.
_BY_LETTERS, _BY_TERM, _BY_CONCEPT = 0.2, 0.5, 0.3
_LEAST_LIKENESS = 0.72
# "type II" and "non-" hardly change the letters or the embedding, but name another thing.
_QUALIFIER, _QUALIFIER_COST = re.compile(r"\d+|[ivx]+[a-d]?|non|not|[a-z]"), 0.2
_SHORTEST = 5  # one letter more or less makes another thing of an abbreviation
_CANDIDATES = 20
# Up to this many terms are all embedded. Of more, only those spelled most like a mention are.
_MOST_EMBEDDED = 20_000
_SCORES_AT_ONCE = 20_000_000


class Linker(Generic[_Concept]):
    """Links to one type's terms. Without an `encoder`, it goes by the letters alone."""

    def __init__(
        self, terms: Iterable[tuple[str, _Concept]], encoder: PhraseEncoder | None
    ) -> None:
        """Each term is a `spelling_key` with its concept."""
        concepts: dict[str, list[_Concept]] = defaultdict(list)
        for key, concept in terms:
            concepts[key].append(concept)
        self._concepts = {
            key: own[0] if len(own) == 1 else Counter(own).most_common(1)[0][0]
            for key, own in concepts.items()
        }
        self._keys, self._encoder = list(self._concepts), encoder

    def link(self, texts: Sequence[str]) -> list[_Concept | None]:
        keys = list(map(spelling_key, texts))
        unknown = [
            k for k in dict.fromkeys(keys) if k not in self._concepts and len(k) >= _SHORTEST
        ]
        size, nearest = max(1, _SCORES_AT_ONCE // max(1, len(self._keys))), dict[str, str | None]()
        for start in range(0, len(unknown) if self._keys else 0, size):
            batch = unknown[start : start + size]
            nearest |= dict(zip(batch, map(self._best, batch, self._likeness(batch)), strict=True))
        return [self._concepts.get(nearest.get(key) or key) for key in keys]

    def _best(self, key: str, likeness: Floats) -> str | None:
        words = set(key.split())
        scores = {
            term: likeness[number]
            - _QUALIFIER_COST * any(map(_QUALIFIER.fullmatch, set(term.split()) - words))
            for number in np.flatnonzero(likeness >= _LEAST_LIKENESS)
            for term in [self._keys[number]]
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _LEAST_LIKENESS else None

    def _likeness(self, keys: list[str]) -> Floats:
        """[keys, terms]"""
        vectoriser, by_trigram = self._trigram_index
        letters: Floats = (vectoriser.transform(keys) @ by_trigram).toarray()
        if not self._encoder:
            return letters
        asked = self._encoder.embed(keys)
        if len(self._keys) <= _MOST_EMBEDDED:
            return np.asarray(_BY_LETTERS * letters + asked @ self._meanings.T)
        near = np.argpartition(-letters, _CANDIDATES, axis=1)[:, :_CANDIDATES]
        terms = self._encoder.embed([self._keys[number] for number in near.ravel()])
        cosines = np.einsum("qd,qcd->qc", asked, terms.reshape(*near.shape, -1))
        letters *= _BY_LETTERS
        letters[np.arange(len(keys))[:, None], near] += (_BY_TERM + _BY_CONCEPT) * cosines
        return letters

    @cached_property
    def _meanings(self) -> Floats:
        """Each term's embedding, mixed with the centroid of all its concept's terms."""
        assert self._encoder
        numbers = {concept: n for n, concept in enumerate(dict.fromkeys(self._concepts.values()))}
        owners = [numbers[concept] for concept in self._concepts.values()]
        terms = self._encoder.embed(self._keys)
        centroids = np.zeros((len(numbers), terms.shape[1]), np.float32)
        np.add.at(centroids, owners, terms)
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
        return np.asarray(_BY_TERM * terms + _BY_CONCEPT * centroids[owners])

    @cached_property
    def _trigram_index(self) -> tuple[Any, Any]:
        """A TF-IDF vectoriser, and the terms' vectors as an inverted index: [trigrams, terms]."""
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
        from sklearn.pipeline import make_pipeline

        # Hashing keeps the trigrams that no term has, so that they count against a match.
        trigrams = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(3, 3),
            norm=None,
            alternate_sign=False,
            dtype=np.float32,
        )
        vectoriser = make_pipeline(trigrams, TfidfTransformer())
        return vectoriser, vectoriser.fit_transform(self._keys).T.tocsr()
