"""The fitted part of the model: cached states in, scores out. It always runs on the CPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.quick.reading import States
from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.models.windows import SHAPE_COUNT
from spanseed.engine.neural import kernel
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import Context, Standardiser, classify, pair_features
from spanseed.engine.neural.heads import Heads, with_links
from spanseed.engine.neural.targets import Link, by_state
from spanseed.engine.neural.weights import WithEncoder

# Until there is something to fit, every word is "other" by this much.
_UNFITTED_BIAS = 10.0
_LIKEST_WORDS = 3


class Probe(WithEncoder):
    """With a start it has a row of weights for each state of the chain, and else for each type."""

    type_matrix: Tensor
    type_bias: Tensor
    landmarks: Tensor
    kernel_matrix: Tensor  # as `type_matrix`, for a word's likeness to each landmark
    link_matrix: Tensor
    link_bias: Tensor
    descriptions: Tensor  # [N, width]: what sets each type's description apart

    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__(encoder)
        self.settings = settings
        width = encoder.width + SHAPE_COUNT
        self.standardise = Standardiser(encoder.width)
        entities = type_count * (2 if encoder.start else 1)
        self.register_buffer("type_matrix", torch.zeros(3 * (1 + entities), width))
        self.register_buffer("type_bias", torch.tensor([_UNFITTED_BIAS, *[0.0] * entities]))
        self.register_buffer("link_matrix", torch.zeros(len(Link), 2 * width + 1))
        self.register_buffer("link_bias", torch.zeros(len(Link)))
        self.register_buffer("descriptions", torch.zeros(type_count, encoder.width))
        for name, shape in (
            ("landmarks", (settings.landmarks, width)),
            ("kernel_matrix", (len(self.type_matrix), settings.landmarks)),
        ):
            self.register_buffer(name, torch.zeros(shape), persistent=settings.landmarks > 0)

    def set_heads(self, heads: Heads) -> None:
        """A matrix with no rows for the neighbouring words gives them no say."""
        self.type_matrix[: len(heads.type_matrix)] = heads.type_matrix
        _, self.type_bias, self.link_matrix, self.link_bias = heads

    def set_kernel(self, landmarks: Tensor, matrix: Tensor) -> None:
        self.landmarks[: len(landmarks)] = landmarks
        self.kernel_matrix[:, : len(landmarks)] = matrix

    def features(self, sentences: Sequence[States]) -> tuple[Tensor, Context]:
        """[words, d], with the words of all sentences in a row."""
        states, shapes = stacked(sentences).split([self.encoder.width, SHAPE_COUNT], dim=1)
        features = torch.cat([self.standardise(states), self.settings.shape_weight * shapes], 1)
        opens = np.concatenate([np.arange(len(sentence)) == 0 for sentence in sentences])
        return features, Context(torch.from_numpy(opens), self.settings.context_weight)

    def emissions(self, sentences: Sequence[States]) -> list[Scores]:
        """[words, 1 + 2N] each."""
        features, context = self.features(sentences)
        logits = classify(features, self.type_matrix, self.type_bias, context)
        if used := int(self.landmarks.any(dim=1).sum()):
            near = kernel.likeness(features, self.landmarks[:used], self.settings.kernel_sharpness)
            logits += context.combine(functional.linear(near, self.kernel_matrix[:, :used]))
        links = functional.linear(pair_features(features), self.link_matrix, self.link_bias)
        states = logits if self.encoder.start else by_state(logits.log_softmax(dim=1), dim=1)
        states = with_links(states.double(), links, self.settings.link_weight)
        return _by_sentence(states, sentences)

    def likeness(self, sentences: Sequence[States]) -> list[Scores]:
        """[N] each: how like each type's description the sentence's likest few words are."""
        words = self.features(sentences)[0][:, :-SHAPE_COUNT] @ self.descriptions.T
        return [
            np.sort(rows, axis=0)[-_LIKEST_WORDS:].sum(axis=0) / _LIKEST_WORDS
            for rows in _by_sentence(words, sentences)
        ]


def stacked(sentences: Sequence[States]) -> Tensor:
    return torch.from_numpy(np.concatenate(sentences)).float()


def _by_sentence(rows: Tensor, sentences: Sequence[States]) -> list[Scores]:
    return np.split(rows.double().numpy(), np.cumsum([len(states) for states in sentences[:-1]]))
