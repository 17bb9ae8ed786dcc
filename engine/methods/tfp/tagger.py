"""An adapted TFP model: predicting, saving and loading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from pydantic import BaseModel, PositiveFloat
from torch import Tensor

from spanseed.engine import checkpoint, transitions
from spanseed.engine.decoding import Chain, Scores, state_scores
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.passages import Passage
from spanseed.engine.protocols import OnProgress, Words
from spanseed.engine.records import EntityType, Prediction


class _Details(BaseModel):
    settings: Settings
    join_odds: PositiveFloat
    mention_cost: float


@dataclass(frozen=True)
class TfpTagger:
    network: Network
    types: tuple[EntityType, ...]
    join_odds: float
    mention_cost: float

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        return [self.decode(scores) for scores in self.score_words(sentences)]

    def decode(self, scores: Scores) -> Prediction:
        links = self.network.settings.link_weight * scores[:, -1:]
        return self._chain.decode(state_scores(scores[:, :-1], links))

    def score_words(self, sentences: Sequence[Words]) -> list[Scores]:
        """[words, 2 + N] each: the types' log-probabilities, then the link's log-odds."""
        return self.network.layout.score_words(sentences, self._score, 2 + len(self.types))

    def save(self, folder: Path) -> None:
        network = self.network
        details = _Details(
            settings=network.settings, join_odds=self.join_odds, mention_cost=self.mention_cost
        )
        manifest = checkpoint.Manifest(
            "tfp", self.types, network.encoder.source, details.model_dump()
        )
        checkpoint.save(folder, manifest, network.save)

    def _score(self, batch: list[Passage]) -> Tensor:
        scores = self.network(batch)
        joined = scores.links[..., :1] - scores.links[..., 1:].logsumexp(dim=2, keepdim=True)
        return torch.cat([scores.types.log_softmax(dim=2), joined], dim=2)

    @cached_property
    def _chain(self) -> Chain:
        settings = self.network.settings
        table = transitions.costed(
            len(self.types),
            mention=self.mention_cost,
            switch=settings.switch_cost,
            # With these, a run of one type is cut where the link's odds outweigh the prior odds.
            touch=settings.link_weight * math.log(self.join_odds) - self.mention_cost,
        )
        return Chain([entity_type.name for entity_type in self.types], table)


def load(folder: Path, device: str, on_progress: OnProgress) -> TfpTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, _Details)
    encoder = Encoder.load(manifest.encoder, on_progress)
    network = Network(encoder, len(manifest.types), details.settings)
    network.restore(folder)
    return TfpTagger(network.to(target), manifest.types, details.join_odds, details.mention_cost)
