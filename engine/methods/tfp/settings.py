"""One set of defaults for all corpora, chosen on development data."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from spanseed.engine.models.settings import Epochs, PriorSettings, Share, TrainingSettings


class Settings(PriorSettings, TrainingSettings):
    WITH_START: ClassVar[Mapping[str, Any]] = {
        "in_context": False,  # a start was trained without a prompt, and reads worse beside one
        "slack": 20.0,
        "balance": 0.35,
        "balance_factor": 1.0,
        "trained_share": 0.5,
        # On a few labels alone, fine-tuning only makes the model keener than it should be.
        "min_steps": 0,
        "epochs": 1.0,
        "epochs_factor": 8.0,
        "unlabelled_words": 5000,
        "name_weight": 1.0,
        "description_weight": 3.0,
        "labelled_ratio": 0.5,
        "guessed_balance": 0.3,
        "guessed_steps": 36,
        "landmarks": 512,
        "link_weight": 0.4,
        "mention_cost": 0.7,
        "guessed_mention_cost": 0.8,
        "score_slope": 0.7,
        "score_offset": -0.3,
    }

    # Prototypes
    in_context: bool = True  # whether the anchors are read after each sentence
    temperature: PositiveFloat = 0.1  # equation 20
    anchor_weight: float = 0.25  # of the in-context anchor state, beside the fitted offset
    shape_weight: float = 0.3
    slack: PositiveFloat = 10.0  # of the fit that places the offsets
    link_slack: PositiveFloat = 3.0  # of the link head's, with a start
    balance: Share = 1.0  # 1 gives every type as much weight as "other"; 0 counts each word alike
    prior_weight: float = 8.0  # of a type's description, if it had no example
    enough_examples: PositiveInt = 5  # with these, that weight has fallen to nothing
    max_fit_words: PositiveInt = 30_000

    # Fine-tuning
    trained_share: Share = 0.75  # of the encoder's layers, from the top
    learning_rate: PositiveFloat = 6e-5
    batch_words: PositiveInt = 115
    epochs: Epochs = 4.0
    min_steps: NonNegativeInt = 35
    max_steps: NonNegativeInt = 400
    refresh_every: PositiveInt = 10  # steps between readings of the descriptions, equation 2
    separation_temperature: PositiveFloat = 10.0  # equation 21
    swap_chance: Share = 0.5
    dropout: Share = 0.1

    # Many labels bear a bolder fit. These factors come in gradually, between the two amounts.
    few_words: NonNegativeInt = 1500
    many_words: PositiveInt = 3000
    epochs_factor: Epochs = 2.0
    learning_rate_factor: PositiveFloat = 5 / 3
    balance_factor: Share = 0.5

    # Learning from unlabelled text
    unlabelled_words: PositiveInt = 8000
    min_unlabelled_words: NonNegativeInt = 500
    max_known_names: PositiveInt = 2000
    name_weight: float = 0.5  # of a mention's likeness to the labelled ones
    description_weight: float = 7.0  # of its likeness to the description
    doubted_share: Share = 0.25  # of each type's guessed mentions
    sure_of_other: Share = 0.6
    labelled_ratio: NonNegativeFloat = 0.25  # labelled words for each guessed one
    guessed_balance: Share = 0.5
    guessed_learning_rate: PositiveFloat = 8e-5
    guessed_steps: NonNegativeInt = 70

    # The last fit to the labels, which needs a start and `landmarks`
    tuned_share: Share = 0.5  # of its prior; the rest is from the descriptions
    last_decay: Share = 0.2
    last_slack: PositiveFloat = 13.0
    last_balance: Share = 0.5
    last_iterations: PositiveInt = 30
    context_weight: float = 0.6  # of the words on either side

    # Decoding
    link_weight: float = 0.3
    mention_cost: float = 0.6
    guessed_mention_cost: float = 1.5  # learning from guesses makes a model keener
    switch_cost: float = 1.5

    def for_amount(self, labelled_words: int) -> Self:
        def part_of(factor: float) -> float:
            return float(np.interp(labelled_words, [self.few_words, self.many_words], [1, factor]))

        moved = {
            "epochs": self.epochs * part_of(self.epochs_factor),
            "learning_rate": self.learning_rate * part_of(self.learning_rate_factor),
            "balance": self.balance * part_of(self.balance_factor),
        }
        return self.model_copy(update=moved)
