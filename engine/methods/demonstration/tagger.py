"""An adapted model: predicting, saving and loading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from pydantic import BaseModel

from spanseed.engine.decoding.chain import Chain
from spanseed.engine.methods.demonstration.network import Network
from spanseed.engine.methods.demonstration.retrieval import Retrieved
from spanseed.engine.methods.demonstration.selection import Drawn, Fixed, Selector
from spanseed.engine.methods.demonstration.settings import Settings
from spanseed.engine.models import checkpoint
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import ALL_LAYERS, Encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Example, Prediction, Words


class _Details(BaseModel):
    settings: Settings
    shots: tuple[Example, ...]
    retriever: EncoderSource | None


@dataclass(frozen=True)
class DemonstrationTagger:
    network: Network
    types: tuple[EntityType, ...]
    selector: Selector

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        network = self.network
        score = partial(network, suffixes=network.suffixes(self.selector.choose(sentences, turn=0)))
        emissions = network.batcher.score_words(sentences, score, network.emit.out_features)
        chain = Chain([entity_type.name for entity_type in self.types], network.crf.table())
        return chain.decode(emissions)

    def save(self, folder: Path) -> None:
        network, selector = self.network, self.selector
        details = _Details(
            settings=network.settings,
            shots=tuple(selector.shots),
            retriever=selector.retriever.source if isinstance(selector, Retrieved) else None,
        )
        parts = network.demonstration(selector.shots) if isinstance(selector, Fixed) else []
        manifest = checkpoint.Manifest(
            "demonstration",
            self.types,
            network.encoder.source,
            details.model_dump(mode="json"),
            demonstration="\n".join(" ".join(words) for words in parts),
        )
        checkpoint.save(folder, manifest, network.save)


def make_selector(
    shots: tuple[Example, ...],
    settings: Settings,
    device: torch.device,
    on_progress: OnProgress,
    retriever: EncoderSource | None = None,
) -> Selector:
    if settings.retrieves:
        source = retriever or EncoderSource(settings.retriever, layers=ALL_LAYERS)
        encoder = Encoder.load(source, on_progress).to(device)
        return Retrieved(shots, encoder, by_word=settings.selection == "bertscore")
    return Drawn(shots) if settings.selection == "random" else Fixed(shots)


def load(folder: Path, device: str, on_progress: OnProgress) -> DemonstrationTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, _Details)
    encoder = Encoder.load(manifest.encoder, on_progress)
    network = Network(encoder, len(manifest.types), details.settings)
    network.restore(folder)
    selector = make_selector(
        details.shots, details.settings, target, on_progress, details.retriever
    )
    return DemonstrationTagger(network.to(target), manifest.types, selector)
