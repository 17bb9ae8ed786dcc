"""Decoding for models that score each word's type, and whether it continues a mention."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spanseed.engine.decoding import transitions
from spanseed.engine.decoding.chain import Chain, Scores, state_scores
from spanseed.engine.records import EntityType, Example, Prediction


def join_odds(examples: Sequence[Example]) -> float:
    """How much likelier two neighbouring words of one type are to be one mention than two."""
    joined = sum(m.end - m.start - 1 for example in examples for m in example.mentions)
    touching = sum(
        left.end == right.start and left.label == right.label
        for example in examples
        for left, right in pairwise(example.mentions)
    )
    return (joined + 1) / (touching + 0.01)


@dataclass(frozen=True, kw_only=True)
class BoundaryDecoder:
    types: Sequence[EntityType]
    join_odds: float
    link_weight: float
    mention_cost: float
    switch_cost: float
    calibration: tuple[float, float] = (1.0, 0.0)  # a slope and an offset, for log-odds

    def emissions(self, scores: Scores) -> Scores:
        """From [words, 2 + N]: the types' log-probabilities, then the link's log-odds."""
        return state_scores(scores[:, :-1], self.link_weight * scores[:, -1:])

    @property
    def chain(self) -> Chain:
        table = transitions.costed(
            len(self.types),
            mention=self.mention_cost,
            switch=self.switch_cost,
            # With these, a run of one type is cut where the link's odds outweigh the prior odds.
            touch=self.link_weight * math.log(self.join_odds) - self.mention_cost,
        )
        return Chain([entity_type.name for entity_type in self.types], table)

    def decode(self, emissions: Sequence[Scores]) -> list[Prediction]:
        found = self.chain.decode(emissions)
        return found if self.calibration == (1, 0) else list(map(self._calibrated, found))

    def _calibrated(self, prediction: Prediction) -> Prediction:
        slope, offset = self.calibration

        def scaled(chance: float) -> float:
            right = math.exp(offset) * math.pow(chance, slope)
            return right / (right + math.pow(1 - chance, slope))

        mentions = tuple(replace(m, score=scaled(m.score or 0.0)) for m in prediction.mentions)
        return replace(prediction, mentions=mentions, confidence=scaled(prediction.confidence))
