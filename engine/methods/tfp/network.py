"""The encoder with its prompt and prototypes: words in, scores out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.tfp.anchors import anchor_states, build_prompt
from spanseed.engine.methods.tfp.losses import squared_distances
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import SHAPE_COUNT, Standardiser, pair_features, word_shapes
from spanseed.engine.neural.packing import Pieces, Window, like_lengths, windows
from spanseed.engine.protocols import Words

_BATCH_POSITIONS = 1024
_MIN_ROOM = 32


class Link(IntEnum):
    """How a word stands to the one before it."""

    JOIN = 0  # they are in one mention
    EDGE = 1  # a mention starts or ends between them
    TOUCH = 2  # one ends and another of its type starts; rare, so it needs a class of its own


@dataclass(frozen=True)
class Passage:
    """As much of one sentence as the encoder reads at once."""

    sentence: int
    window: Window
    pieces: Sequence[Pieces]
    shapes: Tensor


class Reading(NamedTuple):
    words: Tensor  # [batch, words, width]
    shapes: Tensor  # [batch, words, SHAPE_COUNT]
    anchors: Tensor  # [batch, 1 + N, width]


class Scores(NamedTuple):
    types: Tensor  # [batch, words, 1 + N]
    links: Tensor  # [batch, words, len(Link)]
    prototypes: Tensor  # [batch, 1 + N, d]


class Network(nn.Module):
    anchors: Tensor

    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__()
        self.encoder, self.settings = encoder, settings
        encoder.train_top(settings.trained_share)
        self.prompt_length = 2 * type_count + 1
        self.room = encoder.window - self.prompt_length - 2
        if self.room < _MIN_ROOM:
            raise SpanseedError(f"This encoder's window is too short for {type_count} types.")
        width = encoder.width + SHAPE_COUNT
        self.register_buffer("anchors", torch.zeros(1 + type_count, encoder.width))
        self.standardise = Standardiser(encoder.width)
        self.dropout = nn.Dropout(settings.dropout)
        self.offsets = nn.Parameter(torch.zeros(1 + type_count, width))
        self.bias = nn.Parameter(torch.zeros(1 + type_count))
        self.link = nn.Linear(2 * width + 1, len(Link))
        self.eval()

    def passages(self, sentences: Sequence[Words]) -> list[Passage]:
        return [
            Passage(number, window, pieces[window.read], shapes[window.read])
            for number, (pieces, shapes) in enumerate(
                zip(self.encoder.pieces(sentences), map(word_shapes, sentences), strict=True)
            )
            for window in windows([len(word) for word in pieces], self.room)
        ]

    def batches(self, passages: Sequence[Passage]) -> Iterator[list[Passage]]:
        lengths = [sum(map(len, passage.pieces)) + 2 + self.prompt_length for passage in passages]
        for batch in like_lengths(lengths, _BATCH_POSITIONS):
            yield [passages[index] for index in batch]

    def read(self, passages: Sequence[Passage]) -> Reading:
        """Encode the words and the anchors in each other's context (5, 6)."""
        count, device = len(self.anchors), self.anchors.device
        if self.training:  # shuffled, so that a type is known by its anchor and not by its place
            order = torch.rand(len(passages), count).argsort(dim=1).to(device)
        else:
            order = torch.arange(count, device=device).expand(len(passages), -1)
        words, prompt = self.encoder(
            self.encoder.pack([passage.pieces for passage in passages]),
            build_prompt(self.anchors, self.encoder.separator(), order),
        )
        shapes = pad_sequence([passage.shapes for passage in passages], batch_first=True)
        return Reading(words, shapes.to(device), anchor_states(prompt, order))

    def word_features(self, words: Tensor, shapes: Tensor) -> Tensor:
        return torch.cat([self.standardise(words), self.settings.shape_weight * shapes], dim=-1)

    def anchor_features(self, anchors: Tensor) -> Tensor:
        features = self.settings.anchor_weight * self.standardise(anchors)
        return nn.functional.pad(features, (0, SHAPE_COUNT))

    def forward(self, passages: Sequence[Passage]) -> Scores:
        """Score each word by its distance from each prototype (7)."""
        reading = self.read(passages)
        words = self.dropout(self.word_features(reading.words, reading.shapes))
        prototypes = self.anchor_features(reading.anchors) + self.offsets
        types = self.bias - squared_distances(words, prototypes) / self.settings.temperature
        return Scores(types, self.link(pair_features(words)), prototypes)
