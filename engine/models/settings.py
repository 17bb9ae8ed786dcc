"""What the settings of all methods have in common."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from spanseed.engine.errors import SpanseedError

Share = Annotated[float, Field(ge=0, le=1)]
Epochs = Annotated[float, Field(gt=0, le=10_000)]


class MethodSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    layers: PositiveInt | None = None  # of the encoder, from the bottom; None: those that suit it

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
