"""The paper's variants, and a training recipe that a laptop finishes in minutes."""

from typing import Literal, Self

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from spanseed.engine.models.settings import Epochs, Share, TrainingSettings

Template = Literal["no-context", "context", "lexical"]


class Settings(TrainingSettings):
    selection: Literal["popular", "random", "search", "sbert", "bertscore", "none"] = "popular"
    template: Template = "context"

    search_tries: PositiveInt = 4
    search_mentions: PositiveInt = 3  # the most frequent of each type
    retriever: str = "sentence-transformers/all-MiniLM-L6-v2"
    max_shot_words: PositiveInt = 10_000  # to draw or retrieve from

    trained_share: Share = 0.75  # of the encoder's layers, from the top
    dropout: Share = 0.1
    learning_rate: PositiveFloat = 1e-4
    head_rate: PositiveFloat = 3e-3
    batch_sentences: PositiveInt = 4
    epochs: Epochs = 8.0
    min_steps: NonNegativeInt = 50
    max_steps: NonNegativeInt = 400

    @property
    def retrieves(self) -> bool:
        """Whether the demonstration is instance-oriented, and not entity-oriented."""
        return self.selection in ("sbert", "bertscore")

    @model_validator(mode="after")
    def _check_template(self) -> Self:
        if self.retrieves and self.template == "no-context":
            raise ValueError("A retrieved sentence needs the template context or lexical.")
        return self
