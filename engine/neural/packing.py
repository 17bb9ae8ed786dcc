"""Sentences as one padded batch, which reaches the device in one copy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from spanseed.engine.models.windows import SHAPE_COUNT, Passage, Pieces

_MARK, _PADDING = -1, -2  # in place of a word's number


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # [batch, pieces], with [CLS] and [SEP]
    mask: Tensor  # [batch, pieces]
    pooling: Tensor  # [batch, words, pieces]; a row averages one word's pieces
    shapes: Tensor | None = None  # [batch, words, SHAPE_COUNT]

    @classmethod
    def of(
        cls,
        sentences: Sequence[Sequence[Pieces]],
        first: int,
        last: int,
        pad: int,
        device: torch.device | None = None,
    ) -> "Batch":
        longest = 2 + max(sum(map(len, words)) for words in sentences)
        table = np.empty((2, len(sentences), longest), dtype=np.int64)
        table[0], table[1] = pad, _PADDING
        for row, words in enumerate(sentences):
            pieces = [first, *(piece for word in words for piece in word), last]
            owners = [_MARK, *(number for number, word in enumerate(words) for _ in word), _MARK]
            table[:, row, : len(pieces)] = pieces, owners
        ids, owner = torch.from_numpy(table).to(device)
        belongs = owner[:, None] == torch.arange(max(map(len, sentences)), device=device)[:, None]
        pooling = belongs / belongs.sum(dim=2, keepdim=True).clamp(min=1)
        return cls(ids, (owner != _PADDING).long(), pooling)

    def by_piece(self, by_word: Tensor) -> Tensor:
        """[batch, words, d] to [batch, pieces, d]: each piece gets its word's row."""
        return (self.pooling > 0).mT.to(by_word) @ by_word


def padded_shapes(passages: Sequence[Passage], like: Tensor) -> Tensor:
    """[batch, words, SHAPE_COUNT], to go with the words' states."""
    shapes = np.zeros((*like.shape[:2], SHAPE_COUNT), dtype=np.float32)
    for row, passage in zip(shapes, passages, strict=True):
        row[: len(passage.shapes)] = passage.shapes
    return torch.from_numpy(shapes).to(like)
