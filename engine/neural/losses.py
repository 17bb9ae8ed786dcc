"""TFP's two loss terms, and the one that it is compared with. Equation numbers are its paper's."""

import torch
from torch import Tensor
from torch.nn import functional

IGNORED = -100  # the target of padding, and of word pairs that say nothing about edges


def squared_distances(left: Tensor, right: Tensor) -> Tensor:
    """[batch, m, d] and [batch, n, d] to [batch, m, n]."""
    lengths = left.square().sum(dim=-1)[:, :, None] + right.square().sum(dim=-1)[:, None]
    return lengths - 2 * left @ right.mT


def attraction(scores: Tensor, targets: Tensor, weights: Tensor | None = None) -> Tensor:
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


def token_contrast(views: Tensor, other_views: Tensor, temperature: float) -> Tensor:
    """InfoNCE (9) over two views, [words, d], of each word. Every other word is a negative."""
    likeness = views @ other_views.T / temperature
    return functional.cross_entropy(likeness, torch.arange(len(views), device=views.device))
