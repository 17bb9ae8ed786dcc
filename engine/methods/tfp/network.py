"""The encoder with its prompt and prototypes: words in, scores out."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.models.windows import SHAPE_COUNT, Passage
from spanseed.engine.neural import kernel
from spanseed.engine.neural.anchors import (
    anchor_order,
    anchor_states,
    blend,
    build_prompt,
    name_embeddings,
    other_anchor,
    word_sized,
)
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import Context, Standardiser, pair_features
from spanseed.engine.neural.losses import squared_distances
from spanseed.engine.neural.packing import padded_shapes
from spanseed.engine.neural.phrases import embed_phrases
from spanseed.engine.neural.targets import Link
from spanseed.engine.neural.weights import WithEncoder
from spanseed.engine.records import EntityType
from spanseed.engine.text.tokenize import words_of


class Reading(NamedTuple):
    words: Tensor  # [batch, words, width]
    shapes: Tensor  # [batch, words, SHAPE_COUNT]
    anchors: Tensor  # [batch, 1 + N, width]


class Logits(NamedTuple):
    types: Tensor  # [batch, words, 1 + N]
    links: Tensor  # [batch, words, len(Link)]
    prototypes: Tensor  # [batch, 1 + N, d]


class Network(WithEncoder):
    anchors: Tensor
    landmarks: Tensor
    # From a word's features and its likeness to the landmarks, to its say on its own type and its
    # neighbours', beside that of the prototypes.
    vote_matrix: Tensor

    def __init__(self, encoder: Encoder, type_count: int, settings: Settings) -> None:
        super().__init__(encoder)
        self.settings = settings
        encoder.train_top(settings.trained_share)
        self.batcher = Batcher(encoder, reserved=2 * type_count + 1 if settings.in_context else 0)
        width = encoder.width + SHAPE_COUNT
        self.register_buffer("anchors", torch.zeros(1 + type_count, encoder.width))
        self.standardise = Standardiser(encoder.width)
        self.dropout = nn.Dropout(settings.dropout)
        self.offsets = nn.Parameter(torch.zeros(1 + type_count, width))
        self.bias = nn.Parameter(torch.zeros(1 + type_count))
        self.link = nn.Linear(2 * width + 1, len(Link))
        for name, shape in (
            ("landmarks", (settings.landmarks, width)),
            ("vote_matrix", (3 * (1 + type_count), width + settings.landmarks)),
        ):
            self.register_buffer(name, torch.zeros(shape), persistent=settings.landmarks > 0)
        self.eval()

    @torch.no_grad()
    def read_anchors(self, types: Sequence[EntityType]) -> None:
        """Take each type's anchor from its description as the encoder now reads it (2)."""
        if not self.settings.in_context:  # then the offsets are all there is to the prototypes
            return
        descriptions = [words_of(t.description or t.name) for t in types]
        with self.encoder.without_dropout():
            described = embed_phrases(self.encoder, descriptions)
        named = name_embeddings(self.encoder, types)
        anchors = blend(described, named)
        self.anchors = word_sized(torch.cat([other_anchor(anchors)[None], anchors]), named)

    def read(self, passages: Sequence[Passage]) -> Reading:
        """Encode the words and the anchors in each other's context (5, 6)."""
        if not self.settings.in_context:
            words, anchors = self.batcher.read(passages), self.anchors.expand(len(passages), -1, -1)
            return Reading(words, padded_shapes(passages, words), anchors)
        order = anchor_order(len(passages), self.anchors, shuffled=self.training)
        words, prompt = self.encoder(
            self.encoder.pack_passages(passages),
            build_prompt(self.anchors, self.encoder.separator(), order),
        )
        return Reading(words, padded_shapes(passages, words), anchor_states(prompt, order))

    def word_features(self, words: Tensor, shapes: Tensor) -> Tensor:
        return torch.cat([self.standardise(words), self.settings.shape_weight * shapes], dim=-1)

    def anchor_features(self, anchors: Tensor) -> Tensor:
        features = self.settings.anchor_weight * self.standardise(anchors)
        return nn.functional.pad(features, (0, SHAPE_COUNT))

    def forward(self, passages: Sequence[Passage]) -> Logits:
        """Score each word by its distance from each prototype (7)."""
        reading = self.read(passages)
        words = self.dropout(self.word_features(reading.words, reading.shapes))
        prototypes = self.anchor_features(reading.anchors) + self.offsets
        types = self.bias - squared_distances(words, prototypes) / self.settings.temperature
        if self.settings.landmarks and not self.training:
            types = self._with_votes(types, words, passages)
        return Logits(types, self.link(pair_features(words)), prototypes)

    def _with_votes(self, types: Tensor, words: Tensor, passages: Sequence[Passage]) -> Tensor:
        lengths = words.new_tensor([len(passage.pieces) for passage in passages])
        places = torch.arange(words.shape[1], device=words.device).expand(len(passages), -1)
        real = places < lengths[:, None]
        in_a_row = words[real]
        near = kernel.likeness(in_a_row, self.landmarks, self.settings.kernel_sharpness)
        votes = nn.functional.linear(torch.cat([in_a_row, near], dim=1), self.vote_matrix)
        context = Context(places[real] == 0, self.settings.context_weight)
        return types.index_put((real,), context.combine(votes).to(types), accumulate=True)
