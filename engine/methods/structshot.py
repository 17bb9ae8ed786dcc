"""StructShot (Yang and Katiyar): each word takes the type of its nearest labelled word.

Nothing is trained. With no weight on the transitions, this is their NNShot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from pydantic import BaseModel, NonNegativeFloat, PositiveInt
from torch import Tensor
from torch.nn import functional

from spanseed.engine.decoding.transitions import Moves
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.models.settings import MethodSettings
from spanseed.engine.models.windows import Passage
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import ALL_LAYERS, Encoder
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.targets import passage_targets
from spanseed.engine.neural.weights import WithEncoder, starting_encoder
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import EntityType, Prediction, Words
from spanseed.engine.sampling.examples import covering_sample

_OUT_OF_REACH = -1e4  # the score of a type that has no example


class Settings(MethodSettings):
    layers: PositiveInt | None = ALL_LAYERS
    transition_weight: NonNegativeFloat = 0.05  # the paper's τ
    max_words: PositiveInt = 30_000  # to remember


class _Details(BaseModel):
    settings: Settings
    moves: Moves
    words: PositiveInt


class LabelledStates(WithEncoder):
    """The labelled words' states, and their types."""

    states: Tensor
    kinds: Tensor

    def __init__(self, encoder: Encoder, type_count: int, words: int = 0) -> None:
        super().__init__(encoder.requires_grad_(False))
        self.batcher, self.type_count = Batcher(encoder, reserved=0), type_count
        self.register_buffer("states", torch.zeros(words, encoder.width))
        self.register_buffer("kinds", torch.zeros(words, dtype=torch.long))

    def read(self, passages: Sequence[Passage]) -> Tensor:
        return functional.normalize(self.batcher.read(passages), dim=2)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """[batch, words, 1 + N]: minus the squared distance to each type's nearest word."""
        nearness = 2 * self.read(passages) @ self.states.T - 2
        nearest = nearness.new_full((*nearness.shape[:2], 1 + self.type_count), _OUT_OF_REACH)
        return nearest.scatter_reduce(2, self.kinds.expand_as(nearness), nearness, "amax")


@dataclass(frozen=True)
class NeighbourTagger:
    memory: LabelledStates
    types: tuple[EntityType, ...]
    details: _Details

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        scores = self.memory.batcher.score_words(sentences, self.memory, 1 + len(self.types))
        return self.details.moves.decode(
            scores, self.types, self.details.settings.transition_weight
        )

    def save(self, folder: Path) -> None:
        source, details = self.memory.encoder.source, self.details.model_dump()
        manifest = checkpoint.Manifest("structshot", self.types, source, details)
        checkpoint.save(folder, manifest, self.memory.save)


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> NeighbourTagger:
    settings, device = Settings.with_values(options.settings), pick_device(options.device)
    encoder = starting_encoder(options, settings.layers, on_progress)
    memory = LabelledStates(encoder, len(task.types)).to(device)
    examples = covering_sample(task.examples, settings.max_words, Random(options.seed))
    passages = memory.batcher.passages([e.words for e in examples])
    states, kinds, done = [], [], 0
    for batch, read in memory.batcher.in_batches(passages, memory.read):
        targets = passage_targets(batch, examples, task.types, device)
        # An unmarked word may be of a type that nobody looked for.
        known = (targets.types != IGNORED) & ~targets.logit_mask.any(dim=2)
        states.append(read[known])
        kinds.append(targets.types[known])
        on_progress(Progress("Reading your labels", done := done + len(batch), len(passages)))
    memory.states, memory.kinds = torch.cat(states), torch.cat(kinds)
    details = _Details(settings=settings, moves=Moves.count(task.examples), words=len(memory.kinds))
    return NeighbourTagger(memory, tuple(task.types), details)


def load(folder: Path, device: str, on_progress: OnProgress) -> NeighbourTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, _Details)
    memory = LabelledStates(
        Encoder.load(manifest.encoder, on_progress), len(manifest.types), details.words
    )
    memory.restore(folder)
    if memory.kinds.max() > len(manifest.types):
        raise checkpoint.damaged(folder)
    return NeighbourTagger(memory.to(target), manifest.types, details)
