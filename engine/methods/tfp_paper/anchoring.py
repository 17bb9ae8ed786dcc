"""Where the anchors come from: the descriptions, or one of the ablations' stand-ins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine.methods.tfp_paper.settings import Settings
from spanseed.engine.models.interfaces import Task
from spanseed.engine.neural.anchors import (
    blend,
    mean_embedding,
    name_embeddings,
    other_anchor,
    word_sized,
)
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.records import EntityType, Words
from spanseed.engine.text.tokenize import words_of

_SYNONYMS = 3
_SUPPORT_SAMPLE = 3
_DESCRIPTION_POSITIONS = 128


class Anchors(nn.Module):
    """Gives the anchors for any of the task's types, with one for "other" before them."""

    def __init__(self, encoder: Encoder, task: Task, settings: Settings, rng: Random) -> None:
        super().__init__()
        self.encoder, self._task, self._rng = encoder, task, rng
        self._named = name_embeddings(encoder, task.types)
        self._fixed_other = (
            mean_embedding(encoder, ["other"]) if settings.other == "fixed" else None
        )
        self._mentions: dict[str, list[Words]] = {t.name: [] for t in task.types}
        for example in task.examples:
            for m in example.mentions:
                self._mentions[m.label].append(example.words[m.start : m.end])

        is_learned, width = settings.anchors == "learned", encoder.width
        self.vectors = nn.Parameter(torch.randn(self._named.shape), requires_grad=is_learned)
        self.prompt_encoder = nn.Sequential()
        if is_learned:
            self.prompt_encoder.extend(
                [nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)]
            )
        sources: dict[str, Callable[[], Tensor]] = {
            "descriptions": self._descriptions,
            "names": lambda: self._named,
            "synonyms": self._synonyms,
            "support": self._support_means,
        }
        self._source = sources.get(settings.anchors)  # random and learned ones are never re-read

    @torch.no_grad()
    def refresh(self) -> None:
        if self._source:
            self.vectors.copy_(self._source())

    def forward(self, types: Sequence[EntityType]) -> Tensor:
        """[1 + len(types), width]"""
        anchors = self.prompt_encoder(self.vectors[[self._task.types.index(t) for t in types]])
        other = other_anchor(anchors) if self._fixed_other is None else self._fixed_other
        return word_sized(torch.cat([other[None], anchors]), self._named)

    def _descriptions(self) -> Tensor:
        """Each description's [CLS] state (2), blended with the type's name."""
        encoder = self.encoder
        pieces = encoder.pieces([words_of(t.description or t.name) for t in self._task.types])
        room = min(_DESCRIPTION_POSITIONS, encoder.window) - 2
        batch = encoder.pack([[[p for word in words for p in word][:room]] for words in pieces])
        first = torch.zeros_like(batch.pooling)
        first[:, :, 0] = 1
        with encoder.without_dropout():
            states, _ = encoder(replace(batch, pooling=first))
        return blend(states[:, 0], self._named)

    def _synonyms(self) -> Tensor:
        """The mean of the embeddings that lie nearest to the name's, but for the very nearest."""
        table = self.encoder.embed(torch.arange(len(self.encoder.tokenizer)).to(self._named.device))
        likeness = self._named @ functional.normalize(table, dim=1).T
        return table[likeness.topk(1 + _SYNONYMS).indices[:, 1:]].mean(dim=1)

    def _support_means(self) -> Tensor:
        """The mean embedding of a few of the type's mentions, drawn anew each time."""
        means = self._named.clone()  # for the types that have none
        for row, mentions in enumerate(self._mentions.values()):
            if drawn := self._rng.sample(mentions, min(len(mentions), _SUPPORT_SAMPLE)):
                means[row] = mean_embedding(self.encoder, [w for words in drawn for w in words])
        return means
