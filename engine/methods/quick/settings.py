"""One set of defaults for all corpora, chosen on development data."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from spanseed.engine.models.settings import MethodSettings, PriorSettings, Share


class Settings(PriorSettings, MethodSettings):
    WITH_START: ClassVar[Mapping[str, Any]] = {
        "match_weight": 0.85,
        "meaning_weight": 7.5,
        "type_bias": -4.8,
        "slack": 20.0,
        "landmarks": 512,
        "context_weight": 0.7,
        "link_weight": 0.55,
        "memory_weight": 1.0,
        "score_slope": 0.55,
        "score_offset": -0.4,
        "mention_cost": 0.7,
        "background_words": 0,
    }

    # Features
    shape_weight: float = 0.3
    context_weight: float = 0.4  # of the words on either side
    background_words: NonNegativeInt = 2000  # unlabelled ones, which help to standardise

    # Fitting
    slack: PositiveFloat = 25.0
    iterations: PositiveInt = 30
    max_fit_words: PositiveInt = 15_000
    prior_weight: float = 8.0  # of a type's description, if it had no example
    enough_examples: PositiveInt = 5  # with these, that weight has fallen to nothing

    # The CRF, which needs a start
    margin: NonNegativeFloat = 2.5  # by which a word's label must win
    inside_slack: NonNegativeFloat = 4.0  # of the weights in which a type's B and I states differ

    # Without a start, every type weighs as much as "other" at first, and then less.
    few_sentences: NonNegativeInt = 30
    many_sentences: PositiveInt = 120
    early_balance: Share = 1.0
    late_balance: Share = 0.6

    # Decoding
    link_weight: float = 0.5
    mention_cost: float = 0.8
    switch_cost: float = 1.5
    memory_weight: NonNegativeFloat = 2.0
    hint_weight: NonNegativeFloat = 2.0

    def balance_for(self, sentences: int) -> float:
        amounts = [self.few_sentences, self.many_sentences]
        return float(np.interp(sentences, amounts, [self.early_balance, self.late_balance]))
