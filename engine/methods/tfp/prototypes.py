"""Starting the prototypes from the labelled words, and from what the start expects.

From the anchors alone, TFP needs thousands of steps. But the nearest prototype is a linear
classifier, since -|w - p|² / τ = (2p / τ)·w - |p|² / τ + a term that is the same for all types.
So we fit a logistic regression, and offset each prototype to where it gives the same answers.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.neural.heads import Heads, description_prior, fit_heads, refit_heads
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.phrases import embed_descriptions
from spanseed.engine.neural.prior import prior_heads, standardise_as
from spanseed.engine.neural.targets import Targets, passage_targets
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import EntityType, Example
from spanseed.engine.text.tokenize import words_of


@torch.no_grad()
def place_prototypes(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> None:
    settings = network.settings
    # With no example, some other words must show what the encoder makes of the anchors.
    read = examples or [Example(tuple(words_of(t.description or t.name))) for t in types]
    anchors, words, shapes, *columns = _read_all(network, read, types, on_progress)
    targets = Targets(*columns)
    options: dict[str, Any] = {"balance": settings.balance, "inverse_l2": settings.slack}
    if start := network.encoder.start:
        standardise_as(start, network.standardise)
        heads = prior_heads(network.encoder, start, types, settings)
        if examples:
            features = network.word_features(words, shapes)
            heads = refit_heads(heads, features, targets, settings, **options)
    else:
        network.standardise.fit(words)
        heads = fit_heads(network.word_features(words, shapes), targets, **options)
        spread = network.standardise.spread
        heads.type_matrix.add_(
            description_prior(
                embed_descriptions(network.encoder, types).to(spread),
                spread,
                types,
                examples,
                weight=settings.prior_weight,
                enough=settings.enough_examples,
            )
        )
    heads = Heads(*(part.to(words) for part in heads))
    prototypes = heads.type_matrix * settings.temperature / 2
    network.offsets.copy_(prototypes - network.anchor_features(anchors).mean(dim=0))
    network.bias.copy_(heads.type_bias + prototypes.square().sum(dim=1) / settings.temperature)
    network.link.weight.copy_(heads.link_matrix)
    network.link.bias.copy_(heads.link_bias)


def _read_all(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> list[Tensor]:
    """Each passage's anchor states; then the states, shapes and targets of all words in a row."""
    passages = network.batcher.passages([example.words for example in examples])
    parts, done = [], 0
    for batch, reading in network.batcher.in_batches(passages, network.read):
        on_progress(Progress("Reading your labels", done, len(passages)))
        targets = passage_targets(batch, examples, types, reading.words.device)
        real = targets.types != IGNORED
        by_word = (part[real] for part in (reading.words, reading.shapes, *targets))
        parts.append((reading.anchors, *by_word))
        done += len(batch)
    return [torch.cat(column) for column in zip(*parts, strict=True)]
