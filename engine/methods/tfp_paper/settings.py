"""The values of the authors' code, and a switch for each ablation."""

from typing import Literal, Self

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from spanseed.engine.models.settings import Epochs, Share, TrainingSettings
from spanseed.engine.neural.encoder import ALL_LAYERS


class Settings(TrainingSettings):
    # Tables VIII and IX
    anchors: Literal["descriptions", "names", "synonyms", "learned", "random", "support"] = (
        "descriptions"
    )
    in_context: bool = True
    shuffle: bool = True
    separators: bool = True
    other: Literal["dynamic", "fixed"] = "dynamic"
    contrast: Literal["prototypes", "tokens"] = "prototypes"
    separation: bool = True  # the term of equation 21

    # Label extension: with `ways` set, each batch is an episode over that many of the types
    ways: PositiveInt | None = None
    shots: PositiveInt = 1

    layers: PositiveInt | None = ALL_LAYERS
    temperature: PositiveFloat = 0.05  # equation 20
    separation_temperature: PositiveFloat = 10.0
    dropout: Share = 0.5
    refresh_every: PositiveInt = 10  # steps between readings of the descriptions, equation 2
    transition_weight: NonNegativeFloat = 0.05  # StructShot's τ
    learning_rate: PositiveFloat = 5e-5
    head_rate: PositiveFloat = 1e-3  # for the new weights that two of the ablations have
    batch_sentences: PositiveInt = 4
    epochs: Epochs = 5.0
    min_steps: NonNegativeInt = 200
    max_steps: NonNegativeInt = 10_000

    @model_validator(mode="after")
    def _check_episodes(self) -> Self:
        if self.ways and self.contrast == "tokens":
            raise ValueError("contrast=tokens has no anchors, so it cannot learn from episodes.")
        if self.shots > 1 and not self.ways:
            raise ValueError("shots is for episodes, so it needs ways too.")
        return self
