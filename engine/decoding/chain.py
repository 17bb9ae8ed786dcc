"""From scores for single words to the best set of mentions, each with its probability.

A sentence is a chain over the states O, B-1 ... B-N, I-1 ... I-N, and starts as if after an O.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spanseed.engine.records import Mention, Prediction

Scores = NDArray[np.float64]
Indices = NDArray[np.int64]

_EMPTY = Prediction((), confidence=1.0, uncertainty=0.0)


def state_scores(type_scores: Scores, link_scores: Scores | float = 0.0) -> Scores:
    """[words, 1 + N] to [words, 1 + 2N]. An I state also gets its word's link, [words, 1]."""
    return np.hstack([type_scores, type_scores[:, 1:] + link_scores])


class _Rows:
    """Where each sentence's words lie, once all sentences are stacked."""

    def __init__(self, lengths: Sequence[int]) -> None:
        sizes = np.array(lengths)
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        self.firsts, self.lasts = self.starts[sizes > 0], self.ends[sizes > 0] - 1
        # The second words of all sentences, then the third, and so on.
        self.later = [self.starts[sizes > place] + place for place in range(1, sizes.max())]


@dataclass(frozen=True)
class Chain:
    labels: Sequence[str]
    transitions: Scores  # see `engine.decoding.transitions`

    def decode(self, sentences: Sequence[Scores]) -> list[Prediction]:
        """Each is [words, states]. All advance together, which is far quicker than one by one."""
        if not any(map(len, sentences)):
            return [_EMPTY] * len(sentences)
        emissions, rows = np.concatenate(sentences), _Rows([len(words) for words in sentences])
        path = self._best_path(emissions, rows)
        forward, backward, _ = self._forward_backward(emissions, rows)
        marginals = np.exp(forward + backward).clip(max=1.0)
        agreement = marginals[np.arange(len(path)), path]

        count = len(self.labels)
        starts = np.flatnonzero((path > 0) & (path <= count))
        lasts = np.flatnonzero((path > 0) & (np.append(path[1:], 0) <= count))
        # All paths through exactly one mention: it opens, goes on, and then does not go on.
        steps = self.transitions[np.roll(path, 1), path] + emissions[np.arange(len(path)), path]
        going_on = np.where(path > count, steps, 0.0).cumsum()
        onward = self.transitions[path[lasts]] + (emissions + backward)[(lasts + 1) % len(path)]
        closing = np.logaddexp.reduce(onward[:, : 1 + count], axis=1)
        weights = forward[starts, path[starts]] + going_on[lasts] - going_on[starts]
        scores = np.exp(weights + np.where(np.isin(lasts, rows.lasts), 0.0, closing)).clip(max=1.0)

        mentions: list[list[Mention]] = [[] for _ in sentences]
        owners = np.searchsorted(rows.ends, starts, side="right")
        firsts = rows.starts[owners]
        columns = (owners, starts - firsts, lasts + 1 - firsts, path[starts] - 1, scores)
        for owner, start, end, kind, score in zip(*(c.tolist() for c in columns), strict=True):
            mentions[owner].append(Mention(start, end, self.labels[kind], score))
        parts = (np.split(a, rows.ends[:-1]) for a in (agreement, marginals.astype(np.float32)))
        return list(map(prediction_of, mentions, *parts))

    def posterior(self, emissions: Scores, lengths: Sequence[int]) -> tuple[Scores, float]:
        """For sentences in a row: each state's probability, and the log partition function."""
        forward, backward, total = self._forward_backward(emissions, _Rows(lengths))
        return np.exp(forward + backward), total

    def _best_path(self, emissions: Scores, rows: _Rows) -> Indices:
        best, sources = np.empty_like(emissions), np.empty(emissions.shape, dtype=np.int64)
        best[rows.firsts] = self.transitions[0] + emissions[rows.firsts]
        into = np.ascontiguousarray(self.transitions.T)
        for now in rows.later:
            arriving = best[now - 1, None] + into
            sources[now] = chosen = arriving.argmax(axis=2)
            best[now] = np.take_along_axis(arriving, chosen[..., None], 2)[..., 0] + emissions[now]
        path = np.empty(len(emissions), dtype=np.int64)
        path[rows.lasts] = best[rows.lasts].argmax(axis=1)
        for now in reversed(rows.later):
            path[now - 1] = sources[now, path[now]]
        return path

    def _forward_backward(self, emissions: Scores, rows: _Rows) -> tuple[Scores, Scores, float]:
        """The forward scores come divided by their sentence's total weight."""
        weights = np.exp(self.transitions)
        forward, backward = np.empty_like(emissions), np.zeros_like(emissions)
        forward[rows.firsts] = self.transitions[0] + emissions[rows.firsts]
        for now in rows.later:
            forward[now] = _log_product(forward[now - 1], weights) + emissions[now]
        for now in reversed(rows.later):
            backward[now - 1] = _log_product(backward[now] + emissions[now], weights.T)
        totals = np.logaddexp.reduce(forward[rows.lasts], axis=1)
        forward -= totals.repeat(rows.lasts + 1 - rows.firsts)[:, None]
        return forward, backward, float(totals.sum())


def prediction_of(
    mentions: list[Mention], agreement: Scores, marginals: NDArray[np.float32] | None = None
) -> Prediction:
    """`agreement` is the probability of each word's chosen tag."""
    if not len(agreement):
        return _EMPTY
    scores = [mention.score or 0.0 for mention in mentions]
    outside = agreement.copy()
    for mention in mentions:
        outside[mention.start : mention.end] = 1.0
    # The expected number of wrong mentions, and the chance of the likeliest missed one. A long
    # sentence takes longer to review, but dividing by more than this root teaches less.
    mistakes = len(scores) - sum(scores) + 1 - float(outside.min())
    return Prediction(
        tuple(mentions),
        confidence=min([float(agreement.min()), *scores]),
        uncertainty=mistakes / len(agreement) ** 0.25,
        marginals=marginals,
    )


def _log_product(logs: Scores, weights: Scores) -> Scores:
    top = logs.max(axis=1, keepdims=True)
    with np.errstate(divide="ignore"):  # states that cannot be reached stay at minus infinity
        return np.asarray(np.log(np.exp(logs - top) @ weights) + top)
