"""Cutting sentences to an encoder's window, and joining its answers up again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Words

Floats = NDArray[np.float32]
Pieces = list[int]  # one word's ids

MAX_POSITIONS = 512
# A web address or a gene sequence is known well enough by how it starts.
MAX_WORD_PIECES = 24
SHAPE_COUNT = 6
_MIN_ROOM = 24


@dataclass(frozen=True)
class Window:
    """Words that are read together. Those in `kept` are seen better here than in any other."""

    read: slice  # of the sentence
    kept: slice  # of the window


@dataclass(frozen=True)
class Passage:
    """As much of one sentence as the encoder reads at once."""

    sentence: int
    window: Window
    pieces: Sequence[Pieces]
    shapes: Floats

    @property
    def length(self) -> int:
        """With [CLS] and [SEP]."""
        return sum(map(len, self.pieces)) + 2


def room_in(window: int, reserved: int) -> int:
    """How many of a sentence's pieces fit before the `reserved` positions."""
    if (room := window - reserved - 2) < _MIN_ROOM:
        raise SpanseedError("This encoder's window is too short for so many types.")
    return room


def cut(sentences: Sequence[Words], pieces: Sequence[list[Pieces]], room: int) -> list[Passage]:
    return [
        Passage(number, window, own[window.read], shapes[window.read])
        for number, (own, shapes) in enumerate(
            zip(pieces, map(word_shapes, sentences), strict=True)
        )
        for window in windows([len(word) for word in own], room)
    ]


def stitch(
    sentences: Sequence[Words], scored: Iterable[tuple[Passage, Floats]], width: int
) -> list[Scores]:
    """[words, width] for each sentence, from the same for each of its passages."""
    stitched = [np.empty((len(words), width)) for words in sentences]
    for passage, rows in scored:
        window = passage.window
        stitched[passage.sentence][window.read][window.kept] = rows[window.kept]
    return stitched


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


def word_shapes(words: Words) -> Floats:
    """[words, SHAPE_COUNT]: capitals, digits and signs, which an uncased encoder cannot see."""
    flags = [
        (
            word[:1].isupper(),
            word[:1].isupper() and number > 0,
            word.isupper() and len(word) > 1,
            word.islower(),
            any(map(str.isdigit, word)),
            not any(map(str.isalnum, word)),
        )
        for number, word in enumerate(words)
    ]
    return np.array(flags, dtype=np.float32).reshape(len(words), SHAPE_COUNT)
