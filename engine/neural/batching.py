"""Reading sentences in batches that are sized by their positions, and that fit the device."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TypeVar

import torch
from torch import Tensor

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.models.windows import Passage, cut, room_in, stitch
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import Words

Scorer = Callable[[list[Passage]], Tensor]
_Result = TypeVar("_Result")


class Batcher:
    """Cuts sentences so that `reserved` positions fit after each, and reads them in batches."""

    def __init__(self, encoder: Encoder, reserved: int) -> None:
        self._encoder, self.reserved = encoder, reserved
        self._room = room_in(encoder.window, reserved)

    def passages(self, sentences: Sequence[Words]) -> list[Passage]:
        return cut(sentences, self._encoder.pieces(sentences), self._room)

    def training_batch(self, sentences: Sequence[Words], rng: Random) -> list[Passage]:
        """A very long sentence is learnt a few windows at a time, which bounds memory."""
        passages = self.passages(sentences)
        return rng.sample(passages, min(len(passages), len(sentences) + 1))

    def in_batches(
        self, passages: Sequence[Passage], work: Callable[[list[Passage]], _Result]
    ) -> Iterator[tuple[list[Passage], _Result]]:
        return self._encoder.in_batches(passages, lambda one: one.length + self.reserved, work)

    def read(self, passages: Sequence[Passage]) -> Tensor:
        """[batch, words, width]: the words' states, with nothing after the sentence."""
        words: Tensor = self._encoder(self._encoder.pack_passages(passages))[0]
        return words

    @torch.inference_mode()
    def score_words(self, sentences: Sequence[Words], score: Scorer, width: int) -> list[Scores]:
        """[words, width] for each sentence, where `score` gives [batch, words, width]."""
        scored = self.in_batches(self.passages(sentences), lambda some: score(some).cpu().numpy())
        rows = (pair for batch, scores in scored for pair in zip(batch, scores, strict=True))
        return stitch(sentences, rows, width)
