"""Starting the prototypes from the labelled words.

From the anchors alone, TFP needs thousands of steps. But the nearest prototype is a linear
classifier, since -|w - p|² / τ = (2p / τ)·w - |p|² / τ + a term that is the same for all types.
So we fit a logistic regression, and offset each prototype to where it gives the same answers.
"""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.neural.features import SHAPE_COUNT, fit_logistic, pair_features
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.phrases import embed_descriptions
from spanseed.engine.neural.targets import balancing, passage_targets
from spanseed.engine.protocols import OnProgress, Progress
from spanseed.engine.records import EntityType, Example


@torch.no_grad()
def place_prototypes(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> None:
    settings = network.settings
    anchors, words, shapes, kinds, links, handicaps = _read_all(
        network, examples, types, on_progress
    )
    network.standardise.fit(words)
    features = network.word_features(words, shapes)
    type_weights, link_weights = balancing(kinds, links, len(types), settings.balance)

    matrix, bias = fit_logistic(
        features, kinds, type_weights, slack=settings.slack, handicaps=handicaps
    )
    matrix += _description_prior(network, examples, types)
    prototypes = matrix * settings.temperature / 2
    network.offsets.copy_(prototypes - network.anchor_features(anchors).mean(dim=0))
    network.bias.copy_(bias + prototypes.square().sum(dim=1) / settings.temperature)

    taught = links != IGNORED
    pairs = pair_features(features)[taught]
    matrix, bias = fit_logistic(pairs, links[taught], link_weights, slack=settings.slack)
    network.link.weight.copy_(matrix)
    network.link.bias.copy_(bias)


def _description_prior(
    network: Network, examples: Sequence[Example], types: Sequence[EntityType]
) -> Tensor:
    """[1 + N, d]: a lean towards what sets each description apart, which fades as examples come."""
    settings, spread = network.settings, network.standardise.spread
    counts = Counter(mention.label for example in examples for mention in example.mentions)
    lack = torch.tensor([1 - counts[t.name] / settings.enough_examples for t in types]).clamp(min=0)
    described = embed_descriptions(network.encoder, types).to(spread)
    directions = functional.normalize((described - described.mean(dim=0)) / spread, dim=1)
    leans = settings.prior_weight * lack.to(spread)[:, None] * directions
    return functional.pad(leans, (0, SHAPE_COUNT, 1, 0))


def _read_all(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> list[Tensor]:
    """Each passage's anchor states; then the states, shapes and targets of all words in a row."""
    passages = network.layout.passages([example.words for example in examples])
    parts, done = [], 0
    for batch in network.layout.batches(passages):
        on_progress(Progress("Reading your labels", done, len(passages)))
        reading = network.read(batch)
        targets = passage_targets(batch, examples, types, reading.words.device)
        real = targets.types != IGNORED
        by_word = (part[real] for part in (reading.words, reading.shapes, *targets))
        parts.append((reading.anchors, *by_word))
        done += len(batch)
    return [torch.cat(column) for column in zip(*parts, strict=True)]
