"""An adapted TFP model in torch: predicting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.tfp.details import Details
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.models import checkpoint
from spanseed.engine.models.windows import Passage
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.heads import word_scores
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Prediction, Words


@dataclass(frozen=True)
class TfpTagger:
    network: Network
    types: tuple[EntityType, ...]
    join_odds: float
    mention_cost: float

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        return self.decode(self.score_words(sentences))

    def decode(self, sentences: Sequence[Scores]) -> list[Prediction]:
        return self._details().decode(self.types, sentences)

    def score_words(self, sentences: Sequence[Words]) -> list[Scores]:
        """[words, 2 + N] each: the types' log-probabilities, then the link's log-odds."""
        return self.network.batcher.score_words(sentences, self._score, 2 + len(self.types))

    def save(self, folder: Path) -> None:
        source, details = self.network.encoder.source, self._details().model_dump()
        manifest = checkpoint.Manifest("tfp", self.types, source, details)
        checkpoint.save(folder, manifest, self.network.save)

    def _details(self) -> Details:
        return Details(
            settings=self.network.settings, join_odds=self.join_odds, mention_cost=self.mention_cost
        )

    def _score(self, batch: list[Passage]) -> Tensor:
        scores = self.network(batch)
        return word_scores(scores.types, scores.links)


def load(folder: Path, device: str, on_progress: OnProgress) -> TfpTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, Details)
    encoder = Encoder.load(manifest.encoder, on_progress)
    network = Network(encoder, len(manifest.types), details.settings)
    network.restore(folder)
    return TfpTagger(network.to(target), manifest.types, details.join_odds, details.mention_cost)
