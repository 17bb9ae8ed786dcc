"""An adapted TFP model: predicting, saving and loading."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from spanseed.engine import checkpoint
from spanseed.engine.decoding import Chain, Scores
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.neural import weights
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.protocols import OnProgress, Words
from spanseed.engine.records import EntityType, Prediction


@dataclass(frozen=True)
class TfpTagger:
    network: Network
    types: tuple[EntityType, ...]
    join_odds: float
    mention_cost: float

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        return [self.decode(scores) for scores in self.score_words(sentences)]

    def decode(self, scores: Scores) -> Prediction:
        return self._chain.decode(scores[:, :-1], self.network.settings.link_weight * scores[:, -1])

    @torch.inference_mode()
    def score_words(self, sentences: Sequence[Words]) -> list[Scores]:
        """[words, 2 + N] each: the types' log-probabilities, then the link's log-odds."""
        stitched = [np.empty((len(words), 2 + len(self.types))) for words in sentences]
        for batch in self.network.batches(self.network.passages(sentences)):
            scores = self.network(batch)
            joined = scores.links[..., :1] - scores.links[..., 1:].logsumexp(dim=2, keepdim=True)
            rows = torch.cat([scores.types.log_softmax(dim=2), joined], dim=2)
            for passage, row in zip(batch, rows.cpu().numpy(), strict=True):
                window = passage.window
                stitched[passage.sentence][window.read][window.kept] = row[window.kept]
        return stitched

    def save(self, folder: Path) -> None:
        details = {
            "settings": asdict(self.network.settings),
            "join_odds": self.join_odds,
            "mention_cost": self.mention_cost,
        }
        manifest = checkpoint.Manifest("tfp", self.types, self.network.encoder.source, details)
        checkpoint.save(folder, manifest, partial(weights.save, self.network))

    @cached_property
    def _chain(self) -> Chain:
        settings = self.network.settings
        return Chain(
            [entity_type.name for entity_type in self.types],
            mention_cost=self.mention_cost,
            switch_cost=settings.switch_cost,
            # With these, a run of one type is cut where the link's odds outweigh the prior odds.
            touch_cost=settings.link_weight * math.log(self.join_odds) - self.mention_cost,
        )


def load(folder: Path, device: str, on_progress: OnProgress) -> TfpTagger:
    target = pick_device(device)
    manifest = checkpoint.read_manifest(folder)
    try:
        settings = Settings(**manifest.details["settings"])
        join_odds, mention_cost = (
            float(manifest.details[k]) for k in ("join_odds", "mention_cost")
        )
    except (KeyError, TypeError, ValueError) as error:
        raise checkpoint.damaged(folder) from error
    network = Network(Encoder.load(manifest.encoder, on_progress), len(manifest.types), settings)
    weights.restore(network, folder)
    return TfpTagger(network.to(target), manifest.types, join_odds, mention_cost)
