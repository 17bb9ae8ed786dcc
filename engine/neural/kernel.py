"""A Gaussian kernel in Nyström's approximation: a word's likeness to some labelled words.

A type's mentions form many clusters, with look-alikes between them, which no one plane can part.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.models.settings import PriorSettings
from spanseed.engine.neural.heads import Heads

_ENTITY_SHARE = 2 / 3
_JITTER = 0.01  # a repeated word would make the kernel matrix singular


@dataclass(frozen=True)
class FeatureMap:
    """Adds columns to words' features, so that a linear classifier of them has the kernel too."""

    landmarks: Tensor
    projection: Tensor
    sharpness: float

    @classmethod
    def of(cls, prior: Heads, features: Tensor, types: Tensor, settings: PriorSettings) -> Self:
        expected = functional.linear(features, prior.type_matrix, prior.type_bias)
        landmarks = pick_landmarks(features, types, expected, settings.landmarks)
        sharpness = settings.kernel_sharpness
        return cls(landmarks, settings.kernel_weight * whitening(landmarks, sharpness), sharpness)

    def __call__(self, features: Tensor) -> Tensor:
        near = likeness(features, self.landmarks, self.sharpness)
        return torch.cat([features, near @ self.projection], dim=1)

    def split(self, matrix: Tensor) -> tuple[Tensor, Tensor]:
        """A classifier's weights for the features, and for a word's likeness to each landmark."""
        width = self.landmarks.shape[1]
        return matrix[:, :width], matrix[:, width:] @ self.projection.T


def likeness(features: Tensor, landmarks: Tensor, sharpness: float) -> Tensor:
    """[words, landmarks], from 0 to 1."""
    cosines = functional.normalize(features) @ landmarks.T
    return cosines.sub_(1).mul_(sharpness).exp_()


def pick_landmarks(features: Tensor, types: Tensor, expected: Tensor, count: int) -> Tensor:
    """At most `count` words: from all over the mentions, and the others that look most like them.

    `expected` has the logits of the types before any fitting.
    """
    inside, outside = (types > 0).nonzero()[:, 0], (types == 0).nonzero()[:, 0]
    room = round(_ENTITY_SHARE * count)
    spread = torch.linspace(0, len(inside) - 1, min(room, len(inside))).round().long()
    look_alikes = expected[outside].softmax(dim=1)[:, 0].argsort(stable=True)[: count - room]
    return functional.normalize(features[torch.cat([inside[spread], outside[look_alikes]])])


def whitening(landmarks: Tensor, sharpness: float) -> Tensor:
    """Likenesses times this matrix are features whose inner products approximate the kernel."""
    identity = torch.eye(len(landmarks))
    root = torch.linalg.cholesky(likeness(landmarks, landmarks, sharpness) + _JITTER * identity)
    inverse: Tensor = torch.linalg.solve_triangular(root.T, identity, upper=True)
    return inverse
