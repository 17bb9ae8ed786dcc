"""Cutting sentences to the encoder's window, and joining its answers up again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor

from spanseed.engine.decoding import Scores
from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import word_shapes
from spanseed.engine.neural.packing import Pieces, Window, like_lengths, windows
from spanseed.engine.protocols import Words

_BATCH_POSITIONS = 1024
_MIN_ROOM = 24


@dataclass(frozen=True)
class Passage:
    """As much of one sentence as the encoder reads at once."""

    sentence: int
    window: Window
    pieces: Sequence[Pieces]
    shapes: Tensor


class Layout:
    """Shares the encoder's window between a sentence and the `reserved` positions after it."""

    def __init__(self, encoder: Encoder, reserved: int) -> None:
        self._encoder, self.reserved = encoder, reserved
        self._room = encoder.window - reserved - 2
        if self._room < _MIN_ROOM:
            raise SpanseedError("This encoder's window is too short for so many types.")

    def passages(self, sentences: Sequence[Words]) -> list[Passage]:
        return [
            Passage(number, window, pieces[window.read], shapes[window.read])
            for number, (pieces, shapes) in enumerate(
                zip(self._encoder.pieces(sentences), map(word_shapes, sentences), strict=True)
            )
            for window in windows([len(word) for word in pieces], self._room)
        ]

    def training_batch(self, sentences: Sequence[Words], rng: Random) -> list[Passage]:
        """A very long sentence is learnt a few windows at a time, which bounds memory."""
        passages = self.passages(sentences)
        return rng.sample(passages, min(len(passages), len(sentences) + 1))

    def batches(self, passages: Sequence[Passage]) -> Iterator[list[Passage]]:
        lengths = [sum(map(len, passage.pieces)) + 2 + self.reserved for passage in passages]
        for batch in like_lengths(lengths, _BATCH_POSITIONS):
            yield [passages[index] for index in batch]

    def read(self, passages: Sequence[Passage]) -> Tensor:
        """[batch, words, width]: the words' states, with nothing after the sentence."""
        words: Tensor = self._encoder(self._encoder.pack([p.pieces for p in passages]))[0]
        return words

    @torch.inference_mode()
    def score_words(
        self, sentences: Sequence[Words], score: Callable[[list[Passage]], Tensor], width: int
    ) -> list[Scores]:
        """[words, width] for each sentence, where `score` gives [batch, words, width]."""
        stitched = [np.empty((len(words), width)) for words in sentences]
        for batch in self.batches(self.passages(sentences)):
            for passage, row in zip(batch, score(batch).cpu().numpy(), strict=True):
                window = passage.window
                stitched[passage.sentence][window.read][window.kept] = row[window.kept]
        return stitched
