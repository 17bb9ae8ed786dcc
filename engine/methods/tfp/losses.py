"""TFP's two loss terms, and ours for the edges of mentions."""

import torch
from torch import Tensor
from torch.nn import functional

IGNORED = -100  # the target of padding, and of word pairs that say nothing about edges


def squared_distances(left: Tensor, right: Tensor) -> Tensor:
    """[batch, m, d] and [batch, n, d] to [batch, m, n]."""
    lengths = left.square().sum(dim=-1)[:, :, None] + right.square().sum(dim=-1)[:, None]
    return lengths - 2 * left @ right.mT


def attraction(scores: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Pull each word to its own prototype (20): cross-entropy over negative distances."""
    total = functional.cross_entropy(
        scores.flatten(0, 1), targets.flatten(), weights, ignore_index=IGNORED, reduction="sum"
    )
    return total / (targets != IGNORED).sum().clamp(min=1)


def separation(prototypes: Tensor, temperature: float) -> Tensor:
    """Keep the prototypes, [batch, 1 + N, d], apart (21): N² over the sum of their distances."""
    type_count = prototypes.shape[1] - 1
    spread = squared_distances(prototypes, prototypes).sum(dim=(1, 2))
    return torch.mean(type_count**2 / temperature / spread.clamp(min=1e-6))
