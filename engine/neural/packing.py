"""Fitting sentences to the encoder: overlapping windows, and padded batches of like length."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Pieces = list[int]  # one word's ids


@dataclass(frozen=True)
class Window:
    """Words that are read together. Those in `kept` are seen better here than in any other."""

    read: slice  # of the sentence
    kept: slice  # of the window


def windows(sizes: Sequence[int], room: int) -> list[Window]:
    """Cover words of these sizes with windows of `room` pieces that overlap by about a third."""
    offsets = list(accumulate(sizes, initial=0))
    ranges: list[range] = []
    start = 0
    while start < len(sizes):
        end = max(start + 1, bisect_right(offsets, offsets[start] + room) - 1)
        ranges.append(range(start, end))
        if end == len(sizes):
            break
        start = max(start + 1, bisect_left(offsets, offsets[end] - room // 3))
    seams = [0, *((a.stop + b.start + 1) // 2 for a, b in pairwise(ranges)), len(sizes)]
    return [
        Window(slice(words.start, words.stop), slice(left - words.start, right - words.start))
        for words, (left, right) in zip(ranges, pairwise(seams), strict=False)
    ]


def like_lengths(lengths: Sequence[int], max_positions: int) -> Iterator[list[int]]:
    """Group the indices so that little is padding and no batch is over `max_positions`."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > max_positions:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # [batch, pieces], with [CLS] and [SEP]
    mask: Tensor  # [batch, pieces]
    pooling: Tensor  # [batch, words, pieces]; a row averages one word's pieces

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Pieces]], first: int, last: int, pad: int) -> "Batch":
        ids, owners = [], []
        for words in sentences:
            ids.append(torch.tensor([first, *(piece for word in words for piece in word), last]))
            owners.append(torch.tensor([-1, *(n for n, w in enumerate(words) for _ in w), -1]))
        owner = pad_sequence(owners, batch_first=True, padding_value=-2)
        belongs = owner[:, None] == torch.arange(max(map(len, sentences)))[:, None]
        return cls(
            pad_sequence(ids, batch_first=True, padding_value=pad),
            (owner != -2).long(),
            belongs / belongs.sum(dim=2, keepdim=True).clamp(min=1),
        )

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.ids.to(device), self.mask.to(device), self.pooling.to(device))
