"""From scores for single words to the best set of mentions, each with its probability.

A sentence is a chain over the states O, B-1 ... B-N, I-1 ... I-N, and starts as if after an O.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spanseed.engine.records import Mention, Prediction

Scores = NDArray[np.float64]


def state_scores(type_scores: Scores, link_scores: Scores | float = 0.0) -> Scores:
    """[words, 1 + N] to [words, 1 + 2N]. An I state also gets its word's link, [words, 1]."""
    return np.hstack([type_scores, type_scores[:, 1:] + link_scores])


@dataclass(frozen=True)
class Chain:
    labels: Sequence[str]
    transitions: Scores  # see `engine.transitions`

    def decode(self, emissions: Scores) -> Prediction:
        """`emissions` is [words, states]."""
        if not len(emissions):
            return Prediction((), confidence=1.0, uncertainty=0.0)
        path = self._best_path(emissions)
        forward, backward = self._forward_backward(emissions)
        total = np.logaddexp.reduce(forward[-1])

        count, mentions = len(self.labels), []
        for start in np.flatnonzero((path > 0) & (path <= count)).tolist():
            begin, inside, end = path[start], path[start] + count, start + 1
            while end < len(path) and path[end] == inside:
                end += 1
            # All paths through exactly this mention: it opens, goes on, and then does not go on.
            weight = forward[start, begin] + emissions[start + 1 : end, inside].sum()
            weight += self.transitions[path[start : end - 1], inside].sum()
            if end < len(path):
                onward = self.transitions[path[end - 1]] + emissions[end] + backward[end]
                weight += np.logaddexp.reduce(onward[: 1 + count])
            probability = min(1.0, float(np.exp(weight - total)))
            mentions.append(Mention(start, end, self.labels[begin - 1], probability))

        agreement = np.exp(forward + backward - total)[np.arange(len(path)), path].clip(max=1.0)
        return Prediction(
            tuple(mentions),
            confidence=min([float(agreement.min()), *(m.score or 0.0 for m in mentions)]),
            uncertainty=float((1 - agreement).sum() / np.sqrt(len(path))),
        )

    def _best_path(self, emissions: Scores) -> NDArray[np.int64]:
        best = self.transitions[0] + emissions[0]
        sources = []
        for emission in emissions[1:]:
            arriving = best[:, None] + self.transitions
            sources.append(arriving.argmax(axis=0))
            best = arriving.max(axis=0) + emission
        path = [best.argmax()]
        for source in reversed(sources):
            path.append(source[path[-1]])
        return np.array(path[::-1])

    def _forward_backward(self, emissions: Scores) -> tuple[Scores, Scores]:
        weights = np.exp(self.transitions)
        forward, backward = np.empty_like(emissions), np.zeros_like(emissions)
        forward[0] = self.transitions[0] + emissions[0]
        for n in range(1, len(emissions)):
            forward[n] = _log_product(forward[n - 1], weights) + emissions[n]
            backward[-n - 1] = _log_product(backward[-n] + emissions[-n], weights.T)
        return forward, backward


def _log_product(logs: Scores, weights: Scores) -> Scores:
    top = logs.max()
    with np.errstate(divide="ignore"):  # states that cannot be reached stay at minus infinity
        return np.asarray(np.log(np.exp(logs - top) @ weights) + top)
