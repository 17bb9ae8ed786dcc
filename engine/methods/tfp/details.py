"""What a TFP model keeps beside its weights, which is also all that decoding needs."""

from collections.abc import Sequence

from pydantic import BaseModel, PositiveFloat

from spanseed.engine.decoding.boundaries import BoundaryDecoder
from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.records import EntityType, Prediction


class Details(BaseModel):
    settings: Settings
    join_odds: PositiveFloat
    mention_cost: float

    def decode(self, types: Sequence[EntityType], sentences: Sequence[Scores]) -> list[Prediction]:
        decoder = BoundaryDecoder(
            types=types,
            join_odds=self.join_odds,
            link_weight=self.settings.link_weight,
            mention_cost=self.mention_cost,
            switch_cost=self.settings.switch_cost,
            calibration=(self.settings.score_slope, self.settings.score_offset),
        )
        return decoder.decode([decoder.emissions(scores) for scores in sentences])
