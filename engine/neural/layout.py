"""Reading sentences in batches that are sized by their positions, and that fit the device."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random

import torch
from torch import Tensor

from spanseed.engine.decoding import Scores
from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural.devices import TOO_SMALL, batch_positions, is_out_of_memory
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.passages import Floats, Passage, cut, like_lengths, room_in, stitch
from spanseed.engine.protocols import Words

Scorer = Callable[[list[Passage]], Tensor]


class Layout:
    """Shares the encoder's window between a sentence and the `reserved` positions after it."""

    def __init__(self, encoder: Encoder, reserved: int) -> None:
        self._encoder, self.reserved = encoder, reserved
        self._room = room_in(encoder.window, reserved)
        self._affordable: int | None = None  # positions in a batch, once memory has run out

    def passages(self, sentences: Sequence[Words]) -> list[Passage]:
        return cut(sentences, self._encoder.pieces(sentences), self._room)

    def training_batch(self, sentences: Sequence[Words], rng: Random) -> list[Passage]:
        """A very long sentence is learnt a few windows at a time, which bounds memory."""
        passages = self.passages(sentences)
        return rng.sample(passages, min(len(passages), len(sentences) + 1))

    def batches(self, passages: Sequence[Passage]) -> Iterator[list[Passage]]:
        lengths = [passage.length + self.reserved for passage in passages]
        positions = self._affordable or batch_positions(self._encoder.device)
        for batch in like_lengths(lengths, positions):
            yield [passages[index] for index in batch]

    def read(self, passages: Sequence[Passage]) -> Tensor:
        """[batch, words, width]: the words' states, with nothing after the sentence."""
        words: Tensor = self._encoder(self._encoder.pack([p.pieces for p in passages]))[0]
        return words

    @torch.inference_mode()
    def score_words(self, sentences: Sequence[Words], score: Scorer, width: int) -> list[Scores]:
        """[words, width] for each sentence, where `score` gives [batch, words, width]."""
        return stitch(sentences, self._scored(self.passages(sentences), score), width)

    def _scored(self, passages: list[Passage], score: Scorer) -> Iterator[tuple[Passage, Floats]]:
        waiting = deque(self.batches(passages))
        while waiting:
            batch = waiting.popleft()
            try:
                yield from zip(batch, score(batch).cpu().numpy(), strict=True)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise SpanseedError(TOO_SMALL) from error
                self._affordable = len(batch) * (batch[-1].length + self.reserved) // 2
                waiting = deque(self.batches([*chain(batch, *waiting)]))
