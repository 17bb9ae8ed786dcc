"""A fitted quick model: predicting, saving and loading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, PositiveFloat, PositiveInt

from spanseed.engine.decoding.boundaries import BoundaryDecoder
from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.quick.probe import Probe
from spanseed.engine.methods.quick.reading import Reader, States
from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.models import checkpoint
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Mention, Prediction, Words
from spanseed.engine.text.phrase_matcher import covered
from spanseed.engine.text.phrase_memory import PhraseMemory

# So few sentences' features stay in the processor's cache.
_CHUNK_SENTENCES = 48


class Hint(NamedTuple):
    """Another model's reading of a sentence, and how far to go by it, from 0 to 1."""

    mentions: Sequence[Mention]
    trust: float


class _Details(BaseModel):
    settings: Settings
    join_odds: PositiveFloat
    memory: dict[str, dict[str, PositiveInt]]
    rejected_as: dict[str, list[str]] = {}


@dataclass(frozen=True)
class QuickTagger:
    probe: Probe
    reader: Reader
    types: tuple[EntityType, ...]
    memory: PhraseMemory
    join_odds: float

    @property
    def decoder(self) -> BoundaryDecoder:
        settings = self.probe.settings
        return BoundaryDecoder(
            types=self.types,
            join_odds=self.join_odds,
            link_weight=settings.link_weight,
            mention_cost=settings.mention_cost,
            switch_cost=settings.switch_cost,
            calibration=(settings.score_slope, settings.score_offset),
        )

    def predict(
        self, sentences: Sequence[Words], hints: Sequence[Hint | None] | None = None
    ) -> list[Prediction]:
        settings = self.probe.settings
        emissions = self._in_chunks(self.probe.emissions, sentences)
        recalled = [self.memory.recall(words) for words in sentences]
        for rows, remembered in zip(emissions, recalled, strict=True):
            self._favour(rows, remembered, settings.memory_weight)
        for rows, hint in zip(emissions, hints or (), strict=False):
            if hint:
                weight = hint.trust * settings.hint_weight
                self._favour(rows, hint.mentions, weight)
                rows[sorted(set(range(len(rows))) - covered(hint.mentions)), 0] += weight / 2
        return list(map(self.memory.amend, sentences, self.decoder.decode(emissions), recalled))

    def likeness(self, sentences: Sequence[Words]) -> list[Scores]:
        """[N] each: how much the sentence sounds like each type's description."""
        return self._in_chunks(self.probe.likeness, sentences)

    def features(self, words: Words) -> Scores:
        """[words, d]: the words as this model sees them."""
        return self.probe.features(self.reader.read([words]))[0].double().numpy()

    def save(self, folder: Path) -> None:
        details = _Details(
            settings=self.probe.settings,
            join_odds=self.join_odds,
            memory=self.memory.counts,
            rejected_as=self.memory.rejected_as,
        )
        source = self.reader.encoder.source
        manifest = checkpoint.Manifest("quick", self.types, source, details.model_dump())
        checkpoint.save(folder, manifest, self.probe.save)

    def _in_chunks(
        self, score: Callable[[list[States]], list[Scores]], sentences: Sequence[Words]
    ) -> list[Scores]:
        states = self.reader.read(sentences)
        starts = range(0, len(states), _CHUNK_SENTENCES)
        return [rows for n in starts for rows in score(states[n : n + _CHUNK_SENTENCES])]

    def _favour(self, emissions: Scores, mentions: Sequence[Mention], weight: float) -> None:
        names = [entity_type.name for entity_type in self.types] if mentions else []
        for mention in mentions:
            begin, bonus = 1 + names.index(mention.label), weight * (mention.score or 0.0)
            emissions[mention.start, begin] += bonus
            emissions[mention.start + 1 : mention.end, begin + len(names)] += bonus


def load(folder: Path, device: str, on_progress: OnProgress) -> QuickTagger:
    target = pick_device(device)
    manifest, details = checkpoint.read_details(folder, _Details)
    labels = {"", *(entity_type.name for entity_type in manifest.types)}
    if not all(votes and votes.keys() <= labels for votes in details.memory.values()):
        raise checkpoint.damaged(folder)
    reader = Reader(Encoder.load(manifest.encoder, on_progress).to(target))
    probe = Probe(reader.encoder, len(manifest.types), details.settings)
    probe.restore(folder)
    return QuickTagger(
        probe,
        reader,
        manifest.types,
        PhraseMemory(details.memory, details.rejected_as),
        details.join_odds,
    )
