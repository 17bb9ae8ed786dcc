"""What the settings of all methods have in common."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from spanseed.engine.errors import SpanseedError

AUTO, NO_START = "auto", "none"

Share = Annotated[float, Field(ge=0, le=1)]
Epochs = Annotated[float, Field(gt=0, le=10_000)]


class MethodSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    layers: PositiveInt | None = None  # of the encoder, from the bottom; None: those that suit it
    start: str = AUTO  # the shipped one, if it suits the encoder; or `NO_START`; or a file's path

    # The defaults that differ with a start.
    WITH_START: ClassVar[Mapping[str, Any]] = {}

    @field_validator("start", mode="before")
    @classmethod
    def _as_typed(cls, value: Any) -> str:
        word = str(value).lower()
        if word in (NO_START, "off", "false", "no", "0"):
            return NO_START
        return AUTO if word in (AUTO, "on", "true", "yes", "1") else str(value)

    @classmethod
    def with_values(cls, values: Mapping[str, Any]) -> Self:
        """The defaults, but for these values, which may be as they were typed."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
        if not fault["loc"]:  # two settings conflict
            raise SpanseedError(str(fault["ctx"]["error"]))
        name = fault["loc"][0]
        if name not in cls.model_fields:
            known = ", ".join(sorted(cls.model_fields))
            raise SpanseedError(f"This method has no setting “{name}”; it has {known}.")
        raise SpanseedError(f"The setting {name} cannot be “{fault['input']}”. {fault['msg']}.")


class TrainingSettings(MethodSettings):
    """No run has held-out data to stop by, so its length follows from the amount of data."""

    epochs: Epochs
    min_steps: NonNegativeInt
    max_steps: NonNegativeInt
    steps: NonNegativeInt | None = None  # overrules those three

    def steps_for(self, batches: float) -> int:
        if self.steps is not None:
            return self.steps
        return min(self.max_steps, max(self.min_steps, round(self.epochs * batches)))


class PriorSettings(BaseModel):
    """How a start turns descriptions into classifiers, and how far those are trusted."""

    # `engine.neural.prior` has the formula.
    match_weight: float = 0.7
    meaning_weight: float = 5.7
    type_bias: float = -4.1
    novel_match: float = 0.9
    novel_meaning: float = 18.0
    novel_bias: float = 2.5
    shared_match: float = 0.3
    shared_meaning: float = 11.0

    enough_mentions: PositiveFloat = 4.0  # about, for each type; with fewer, a fit has less slack
    bias_penalty: PositiveFloat = 30.0

    # `engine.neural.kernel` explains these.
    landmarks: Annotated[int, Field(ge=0, le=4096)] = 0
    kernel_weight: NonNegativeFloat = 1.9
    kernel_sharpness: Annotated[float, Field(gt=0, le=100)] = 2.5

    # A mention's score is the logistic function of a line through its log-odds (Platt scaling).
    score_slope: PositiveFloat = 1.0
    score_offset: float = 0.0
