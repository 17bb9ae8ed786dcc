"""The loss that trains a start: matching types, finding edges, and keeping phrases' meanings."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.models.windows import Passage
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.losses import IGNORED, attraction
from spanseed.engine.neural.phrases import embed_phrases, embed_sentences
from spanseed.engine.neural.targets import passage_targets
from spanseed.engine.pretraining.corpora import Corpus, Taxonomy
from spanseed.engine.pretraining.network import StartNetwork
from spanseed.engine.pretraining.supervision import Supervision
from spanseed.engine.records import EntityType, Example
from spanseed.engine.text.phrase_matcher import covered

_NAME_ALONE, _DESCRIPTION_ALONE = 0.15, 0.15  # shares of steps; people leave either one unhelpful
_TYPE_NOISE = 0.5  # its length, beside a type's embedding of length one
_RANKING_WEIGHT, _LINK_WEIGHT, _MEANING_WEIGHT = 0.5, 0.3, 1.0
_MENTIONS, _OTHER_PHRASES = 14, 8  # whose meanings are compared in a step
_SHORTEST_CONTENT_WORD = 5


class Objective:
    def __init__(
        self, network: StartNetwork, teacher: Encoder, corpora: Sequence[Corpus], taxonomy: Taxonomy
    ) -> None:
        self._network, self._teacher, self._device = network, teacher, teacher.device
        self._batcher = Batcher(network.encoder, reserved=0)
        self._types = [EntityType(name) for name in taxonomy.types]
        self._supervision = Supervision(
            *(t.to(self._device) for t in Supervision.of(corpora, taxonomy))
        )
        entries = taxonomy.types.values()
        self.names = [embed_sentences(teacher, entry.names) for entry in entries]
        self.descriptions = [embed_sentences(teacher, e.descriptions or e.names) for e in entries]
        self.name_mean = torch.cat(self.names).mean(dim=0)
        self.description_mean = torch.cat(self.descriptions).mean(dim=0)

    def exported(self) -> dict[str, Tensor]:
        """All the weights of the start."""
        pairs = zip(self.names, self.descriptions, strict=True)
        types = torch.stack([names.mean(dim=0) + texts.mean(dim=0) for names, texts in pairs])
        types = functional.normalize(types - self.name_mean - self.description_mean)
        means = {"name_mean": self.name_mean, "description_mean": self.description_mean}
        return self._network.exported(types.to(self._device)) | means

    def terms(self, batch: Sequence[tuple[int, Example]], rng: Random) -> dict[str, Tensor]:
        """The loss's weighted terms, for sentences that each come with their corpus's number."""
        examples = [example for _, example in batch]
        passages = self._batcher.training_batch([example.words for example in examples], rng)
        targets = passage_targets(passages, examples, self._types, self._device)
        features = self._network.features(passages)

        taught = targets.types != IGNORED
        labels = targets.types[taught]
        corpora = torch.tensor([batch[p.sentence][0] for p in passages], device=self._device)
        weights = self._supervision.weights[corpora[:, None].expand_as(taught)[taught], labels]
        logits = self._network.type_logits(features[taught], self._draw_types(rng))
        matching = functional.binary_cross_entropy_with_logits(
            logits, self._supervision.is_of[labels], weights, reduction="sum"
        )
        # A word's own type must also outscore the broader types that it is of.
        rivals = logits.masked_fill(weights < 1, -torch.inf)[labels > 0]
        ranking = functional.cross_entropy(rivals, labels[labels > 0] - 1, reduction="sum")
        return {
            "matching": matching / max(1, len(labels)),
            "ranking": _RANKING_WEIGHT * ranking / max(1, len(labels)),
            "links": _LINK_WEIGHT * attraction(self._network.link_logits(features), targets.links),
            "meaning": _MEANING_WEIGHT * self._meaning(features, passages, examples, rng),
        }

    def _draw_types(self, rng: Random) -> Tensor:
        """[K, width]: an embedding of each type, from one of its names and descriptions."""

        def draw(names: Tensor, descriptions: Tensor) -> Tensor:
            name = names[rng.randrange(len(names))] - self.name_mean
            description = descriptions[rng.randrange(len(descriptions))] - self.description_mean
            chances = [_NAME_ALONE, _DESCRIPTION_ALONE, 1 - _NAME_ALONE - _DESCRIPTION_ALONE]
            return rng.choices([name, description, name + description], chances)[0]

        drawn = functional.normalize(torch.stack(list(map(draw, self.names, self.descriptions))))
        generator = torch.Generator().manual_seed(rng.getrandbits(32))
        noise = functional.normalize(torch.randn(drawn.shape, generator=generator))
        return (drawn + _TYPE_NOISE * noise).to(self._device)

    def _meaning(
        self,
        features: Tensor,
        passages: Sequence[Passage],
        examples: Sequence[Example],
        rng: Random,
    ) -> Tensor:
        """Distil the teacher's embedding of phrases, so that more survives than the known types."""
        mentions, others = [], []
        for row, passage in enumerate(passages):
            example = examples[passage.sentence]
            if passage.window.read == slice(0, len(example.words)):
                mentions += [(row, example, m.start, m.end) for m in example.mentions]
                others += [(row, example, *extent) for extent in _content_phrases(example)]
        phrases = rng.sample(mentions, min(_MENTIONS, len(mentions)))
        phrases += rng.sample(others, min(_OTHER_PHRASES, len(others)))
        if not phrases:
            return features.new_zeros(())
        wanted = embed_phrases(self._teacher, [e.words[start:end] for _, e, start, end in phrases])
        wanted = functional.normalize(functional.normalize(wanted) - self.name_mean).to(features)
        pooled = torch.stack(
            [features[row, start:end].mean(dim=0) for row, _, start, end in phrases]
        )
        return torch.square(self._network.meaning(pooled) - wanted).sum(dim=1).mean()


def _content_phrases(example: Example) -> list[tuple[int, int]]:
    """Runs of up to three long, unmarked words. Many name things that no corpus has a type for."""
    marked = covered(example.mentions)
    runs: list[tuple[int, int]] = []
    for n, word in enumerate(example.words):
        if n in marked or len(word) < _SHORTEST_CONTENT_WORD:
            continue
        if runs and runs[-1][1] == n and n - runs[-1][0] < 3:
            runs[-1] = (runs[-1][0], n + 1)
        else:
            runs.append((n, n + 1))
    return runs
