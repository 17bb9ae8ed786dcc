"""TFP's anchors, one input vector for each type, and the prompt that is made of them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import EntityType, Words
from spanseed.engine.text.tokenize import words_of


def mean_embedding(encoder: Encoder, words: Words) -> Tensor:
    ids = [piece for word in encoder.pieces([words])[0] for piece in word]
    return encoder.embed(torch.tensor(ids, device=encoder.device)).mean(dim=0)


def name_embeddings(encoder: Encoder, types: Sequence[EntityType]) -> Tensor:
    return torch.stack([mean_embedding(encoder, words_of(t.name.replace("_", " "))) for t in types])


def blend(described: Tensor, named: Tensor) -> Tensor:
    """Descriptions and names in equal parts, as in the authors' code."""
    return functional.normalize(described.to(named), dim=1) + functional.normalize(named, dim=1)


def word_sized(anchors: Tensor, words: Tensor) -> Tensor:
    """Scale each anchor to the mean length of the word embeddings.

    The encoder adds a position embedding to each input, and is trained for that proportion.
    """
    return torch.mul(functional.normalize(anchors, dim=1), words.norm(dim=1).mean())


def other_anchor(anchors: Tensor) -> Tensor:
    """A random vector, less its part in the span of the anchors (equation 3)."""
    basis, _ = torch.linalg.qr(anchors.detach().T.cpu())  # MPS has no QR
    vector = torch.randn(anchors.shape[1])
    other: Tensor = vector - basis @ (basis.T @ vector)
    return other.to(anchors.device)


def anchor_order(rows: int, anchors: Tensor, *, shuffled: bool) -> Tensor:
    """[rows, 1 + N]. Shuffling makes a type known by its anchor and not by its place."""
    if shuffled:
        return torch.rand(rows, len(anchors)).argsort(dim=1).to(anchors.device)
    return torch.arange(len(anchors), device=anchors.device).expand(rows, -1)


def build_prompt(anchors: Tensor, separator: Tensor | None, order: Tensor) -> Tensor:
    """[batch, slots, width]: the anchors in each row's `order`, with [SEP] between them (4)."""
    if separator is None:
        return anchors[order]
    prompt = separator.repeat(len(order), 2 * len(anchors) - 1, 1)
    prompt[:, ::2] = anchors[order]
    return prompt


def anchor_states(prompt_states: Tensor, order: Tensor) -> Tensor:
    """[batch, 1 + N, width]: what the encoder made of the anchors, back in the types' order."""
    stride = 2 if prompt_states.shape[1] > order.shape[1] else 1
    return prompt_states[:, ::stride].take_along_dim(order.argsort(dim=1)[..., None], dim=1)
