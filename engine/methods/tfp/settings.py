"""One set of defaults for all corpora, chosen on development data."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Prototypes
    temperature: float = 0.1  # equation 20
    anchor_weight: float = 0.25  # of the in-context anchor state, beside the fitted offset
    shape_weight: float = 0.3
    slack: float = 10.0  # of the fit that places the offsets
    balance: float = 1.0  # 1 gives every type as much weight as "other"; 0 counts each word alike
    max_fit_words: int = 30_000

    # Fine-tuning
    trained_share: float = 0.75  # of the encoder's layers, from the top
    learning_rate: float = 6e-5
    batch_words: int = 115
    epochs: float = 4.0
    min_steps: int = 35
    max_steps: int = 400
    refresh_every: int = 10  # steps between readings of the descriptions, equation 2
    separation_temperature: float = 10.0  # equation 21
    swap_chance: float = 0.5
    dropout: float = 0.1

    # Learning from unlabelled text
    unlabelled_words: int = 8000
    min_unlabelled_words: int = 500
    max_known_names: int = 2000
    name_weight: float = 0.5  # of a mention's likeness to the labelled ones
    description_weight: float = 7.0  # of its likeness to the description
    doubted_share: float = 0.25  # of each type's guessed mentions
    sure_of_other: float = 0.6
    labelled_ratio: float = 0.25  # labelled words for each guessed one
    guessed_balance: float = 0.5
    guessed_learning_rate: float = 8e-5
    guessed_steps: int = 70

    # Decoding
    link_weight: float = 0.3
    mention_cost: float = 0.6
    guessed_mention_cost: float = 1.5  # learning from guesses makes a model keener
    switch_cost: float = 1.5
