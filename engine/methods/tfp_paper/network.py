"""The encoder with its prompt: words in, scores and loss out."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine.methods.tfp_paper.settings import Settings
from spanseed.engine.models.windows import Passage
from spanseed.engine.neural import losses
from spanseed.engine.neural.anchors import anchor_order, anchor_states, build_prompt
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.targets import Targets
from spanseed.engine.neural.weights import WithEncoder


class Network(WithEncoder):
    anchors: Tensor  # [1 + N, width]

    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__(encoder)
        self.settings = settings
        encoder.train_top(1)
        self.batcher = Batcher(encoder, reserved=2 * type_count + 1)
        self.dropout = nn.Dropout(settings.dropout)
        self.register_buffer("anchors", torch.zeros(1 + type_count, encoder.width))

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """[batch, words, 1 + N]: each word's score for each type (7)."""
        return self._scores(*self._read(passages))

    def loss(self, passages: Sequence[Passage], wanted: Targets) -> Tensor:
        """Equation 22."""
        words, prototypes = self._read(passages)
        loss = losses.attraction(self._scores(words, prototypes) + wanted.logit_mask, wanted.types)
        if self.settings.separation:
            loss += losses.separation(prototypes, self.settings.separation_temperature)
        return loss

    def _read(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
        """The words' states and the prototypes (5, 6), at unit length."""
        encoder, settings = self.encoder, self.settings
        batch = encoder.pack_passages(passages)
        shuffled = self.training and settings.shuffle
        order = anchor_order(len(passages), self.anchors, shuffled=shuffled)
        separator = encoder.separator() if settings.separators else None
        prompt = build_prompt(self.anchors, separator, order)
        if settings.in_context:
            words, slots = encoder(batch, prompt)
        else:
            words, _ = encoder(batch)
            _, slots = encoder(encoder.pack([[]] * len(passages)), prompt)
        return self._view(words), self._view(anchor_states(slots, order))

    def _view(self, states: Tensor) -> Tensor:
        return functional.normalize(self.dropout(states), dim=-1)

    def _scores(self, words: Tensor, prototypes: Tensor) -> Tensor:
        return -losses.squared_distances(words, prototypes) / self.settings.temperature


class TokenwiseNetwork(Network):
    """Table IX's ablation: no prompt, but InfoNCE between words, and a linear classifier."""

    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__(encoder, type_count, settings)
        self.classify = nn.Linear(encoder.width, 1 + type_count)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        scores: Tensor = self.classify(self.batcher.read(passages))
        return scores

    def loss(self, passages: Sequence[Passage], wanted: Targets) -> Tensor:
        words = self.batcher.read(passages)
        scores = self.classify(self.dropout(words)) + wanted.logit_mask
        real = words[wanted.types != losses.IGNORED]
        contrast = losses.token_contrast(
            self._view(real), self._view(real), self.settings.temperature
        )
        return losses.attraction(scores, wanted.types) + contrast


def make_network(encoder: Encoder, type_count: int, settings: Settings) -> Network:
    kind = TokenwiseNetwork if settings.contrast == "tokens" else Network
    return kind(encoder, type_count, settings).eval()
