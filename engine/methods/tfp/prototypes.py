"""Fitting the prototypes to the labelled words, and to what the start expects.

From the anchors alone, TFP needs thousands of steps. But the nearest prototype is a linear
classifier, since -|w - p|² / τ = (2p / τ)·w - |p|² / τ + a term that is the same for all types.
So we fit a logistic regression, and offset each prototype to where it gives the same answers.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.neural import kernel
from spanseed.engine.neural.features import Context
from spanseed.engine.neural.heads import (
    Heads,
    description_prior,
    fit_heads,
    refit_links,
    refit_types,
)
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
    anchors, words, shapes, _, *columns = _read_all(network, read, types, on_progress)
    targets = Targets(*columns)
    balance, slack = settings.balance, settings.slack
    if start := network.encoder.start:
        standardise_as(start, network.standardise)
        heads = prior_heads(network.encoder, start, types, settings)
        if examples:
            features = network.word_features(words, shapes)
            given = (heads, features, targets, settings)
            heads = Heads(
                *refit_types(*given, balance=balance, inverse_l2=slack),
                *refit_links(*given, balance=balance, inverse_l2=settings.link_slack),
            )
    else:
        network.standardise.fit(words)
        features = network.word_features(words, shapes)
        heads = fit_heads(features, targets, balance=balance, inverse_l2=slack)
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
    _set_prototypes(network, anchors, heads.type_matrix, heads.type_bias)
    network.link.weight.copy_(heads.link_matrix)
    network.link.bias.copy_(heads.link_bias)


@torch.no_grad()
def refit_prototypes(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> None:
    """Give the labels and the descriptions the last word, as fine-tuning drifts from both.

    Only now, with the encoder at rest, can words be compared with landmarks.
    """
    settings, start = network.settings, network.encoder.start
    if not (start and examples and settings.landmarks):
        return
    anchors, words, shapes, opens, *columns = _read_all(network, examples, types, on_progress)
    described = prior_heads(network.encoder, start, types, settings)
    matrix, bias = (part.cpu() for part in _as_classifier(network, anchors))
    prior = described._replace(
        type_matrix=described.type_matrix.lerp(matrix, settings.tuned_share),
        type_bias=described.type_bias.lerp(bias, settings.tuned_share),
    )
    features = network.word_features(words, shapes).cpu()
    targets = Targets(*(column.cpu() for column in columns))
    mapped = kernel.FeatureMap.of(prior, features, targets.types, settings)
    fitted, bias = refit_types(
        prior,
        mapped(features),
        targets,
        settings,
        decay=settings.last_decay,
        balance=settings.last_balance,
        inverse_l2=settings.last_slack,
        context=Context(opens.cpu(), settings.context_weight),
        iterations=settings.last_iterations,
    )
    (own, width), (linear, near) = matrix.shape, mapped.split(fitted)
    _set_prototypes(network, anchors, linear[:own], bias)
    network.landmarks[: len(mapped.landmarks)] = mapped.landmarks
    network.vote_matrix[own:, :width] = linear[own:]
    network.vote_matrix[:, width : width + near.shape[1]] = near


def _set_prototypes(network: Network, anchors: Tensor, matrix: Tensor, bias: Tensor) -> None:
    temperature = network.settings.temperature
    prototypes = matrix.to(network.offsets) * temperature / 2
    network.offsets.copy_(prototypes - network.anchor_features(anchors).mean(dim=0))
    network.bias.copy_(bias.to(prototypes) + prototypes.square().sum(dim=1) / temperature)


def _as_classifier(network: Network, anchors: Tensor) -> tuple[Tensor, Tensor]:
    """The inverse of `_set_prototypes`."""
    temperature = network.settings.temperature
    prototypes = network.anchor_features(anchors).mean(dim=0) + network.offsets
    return 2 * prototypes / temperature, network.bias - prototypes.square().sum(dim=1) / temperature


def _read_all(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    on_progress: OnProgress,
) -> list[Tensor]:
    """Each passage's anchor states, and then columns for all words in a row.

    Those are a word's state, its shape, whether it opens its passage, and its targets.
    """
    passages = network.batcher.passages([example.words for example in examples])
    parts, done = [], 0
    for batch, reading in network.batcher.in_batches(passages, network.read):
        on_progress(Progress("Reading your labels", done, len(passages)))
        targets = passage_targets(batch, examples, types, reading.words.device)
        real = targets.types != IGNORED
        opens = real.cumsum(dim=1) == 1
        by_word = (part[real] for part in (reading.words, reading.shapes, opens, *targets))
        parts.append((reading.anchors, *by_word))
        done += len(batch)
    return [torch.cat(column) for column in zip(*parts, strict=True)]
