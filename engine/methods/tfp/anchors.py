"""Anchors: one input vector for each type, and the prompt that is made of them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.phrases import embed_phrases, words_of
from spanseed.engine.records import EntityType


@torch.no_grad()
def read_anchors(encoder: Encoder, types: Sequence[EntityType]) -> Tensor:
    """[1 + N, width]: "other", then each type's description as the encoder now reads it (2).

    The name's embedding is mixed in, as in the authors' code; alone, it serves a type that has
    no description.
    """
    was_training = encoder.training
    encoder.eval()
    described = embed_phrases(encoder, [words_of(t.description or t.name) for t in types])
    encoder.train(was_training)
    named = torch.stack([_mean_embedding(encoder, t.name.replace("_", " ")) for t in types])
    anchors = functional.normalize(described.to(named), dim=1) + functional.normalize(named, dim=1)
    anchors = torch.cat([other_anchor(anchors)[None], anchors])
    # At the length of a word's embedding, an anchor neither drowns its position nor drowns in it.
    return torch.mul(functional.normalize(anchors, dim=1), named.norm(dim=1).mean())


def other_anchor(anchors: Tensor) -> Tensor:
    """A random vector, less its part in the span of the anchors (3)."""
    basis, _ = torch.linalg.qr(anchors.T.cpu())  # MPS has no QR
    vector = torch.randn(anchors.shape[1])
    other: Tensor = vector - basis @ (basis.T @ vector)
    return other.to(anchors.device)


def build_prompt(anchors: Tensor, separator: Tensor, order: Tensor) -> Tensor:
    """[batch, 2N + 1, width]: the anchors in each row's `order`, with [SEP] between them (4)."""
    prompt = separator.repeat(len(order), 2 * len(anchors) - 1, 1)
    prompt[:, ::2] = anchors[order]
    return prompt


def anchor_states(prompt_states: Tensor, order: Tensor) -> Tensor:
    """[batch, 1 + N, width]: what the encoder made of the anchors, back in the types' order."""
    return prompt_states[:, ::2].take_along_dim(order.argsort(dim=1)[..., None], dim=1)


def _mean_embedding(encoder: Encoder, text: str) -> Tensor:
    ids = [piece for word in encoder.pieces([words_of(text)])[0] for piece in word]
    return encoder.embed(torch.tensor(ids, device=encoder.device)).mean(dim=0)
