"""An adapted model: predicting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from spanseed.engine.decoding.transitions import Moves
from spanseed.engine.methods.tfp_paper.network import Network, make_network
from spanseed.engine.methods.tfp_paper.settings import Settings
from spanseed.engine.models import checkpoint
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Prediction, Words


class _Details(BaseModel):
    settings: Settings
    moves: Moves


@dataclass(frozen=True)
class PaperTagger:
    network: Network
    types: tuple[EntityType, ...]
    moves: Moves

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        scores = self.network.batcher.score_words(sentences, self.network, 1 + len(self.types))
        return self.moves.decode(scores, self.types, self.network.settings.transition_weight)

    def save(self, folder: Path) -> None:
        details = _Details(settings=self.network.settings, moves=self.moves).model_dump()
        manifest = checkpoint.Manifest(
            "tfp-paper", self.types, self.network.encoder.source, details
        )
        checkpoint.save(folder, manifest, self.network.save)


def load(folder: Path, device: str, on_progress: OnProgress) -> PaperTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, _Details)
    encoder = Encoder.load(manifest.encoder, on_progress)
    network = make_network(encoder, len(manifest.types), details.settings)
    network.restore(folder)
    return PaperTagger(network.to(target), manifest.types, details.moves)
