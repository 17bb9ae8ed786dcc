"""Instance-oriented demonstrations: the labelled sentence that is most like the input."""

from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import Example, Words


class Retrieved:
    def __init__(self, shots: tuple[Example, ...], retriever: Encoder, *, by_word: bool) -> None:
        """Compares sentences `by_word` as BERTScore does, or else by their means as SBERT does."""
        self.shots, self.retriever, self._by_word = shots, retriever, by_word
        self._batcher = Batcher(retriever, reserved=0)
        states = self._states([shot.words for shot in shots])
        self._known = torch.cat(states)
        self._owners = torch.cat([torch.full([len(rows)], n) for n, rows in enumerate(states)])

    def choose(self, sentences: Sequence[Words], turn: int) -> list[tuple[Example, ...]]:
        chosen = []
        for words, states in zip(sentences, self._states(sentences), strict=True):
            ranking = bert_scores(states, self._known, self._owners).argsort(descending=True)
            # A sentence, or a copy of it, would give its own answer away.
            others = (
                self.shots[n] for n in ranking.tolist() if self.shots[n].words != tuple(words)
            )
            chosen.append(tuple(islice(others, 1)))
        return chosen

    def _states(self, sentences: Sequence[Words]) -> list[Tensor]:
        """Unit vectors. With one for the whole sentence, BERTScore is just SBERT's cosine."""
        filled = [words or ["."] for words in sentences]
        rows = self._batcher.score_words(filled, self._batcher.read, self.retriever.width)
        states = [torch.from_numpy(words).float() for words in rows]
        return [
            functional.normalize(words if self._by_word else words.mean(dim=0, keepdim=True), dim=1)
            for words in states
        ]


def bert_scores(words: Tensor, known: Tensor, owners: Tensor) -> Tensor:
    """[sentences]: the F1 of greedy matching. `owners` gives each `known` word's sentence."""
    likeness = (words @ known.T).clamp(min=1e-9)
    sizes = owners.bincount()
    best_in_each = torch.zeros(len(words), len(sizes))
    best_in_each.scatter_reduce_(1, owners.expand_as(likeness), likeness, "amax")
    precision = best_in_each.mean(dim=0)
    recall = owners.bincount(weights=likeness.amax(dim=0)) / sizes
    return 2 * precision * recall / (precision + recall)
