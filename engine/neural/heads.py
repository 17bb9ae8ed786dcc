"""Two linear classifiers over words' features: one for the type, and one for the link.

They are where TFP's prototypes start, and without a start they are all of the quick method.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.models.settings import PriorSettings
from spanseed.engine.models.windows import SHAPE_COUNT
from spanseed.engine.neural.features import Context, class_weights, fit_logistic, pair_features
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.targets import (
    Link,
    Targets,
    balancing,
    unchecked_as_other,
    weight_tying,
)
from spanseed.engine.records import EntityType, Example


class Heads(NamedTuple):
    type_matrix: Tensor
    type_bias: Tensor
    link_matrix: Tensor
    link_bias: Tensor


def fit_heads(
    features: Tensor,
    targets: Targets,
    *,
    balance: float,
    inverse_l2: float,
    context: Context | None = None,
    iterations: int = 100,
) -> Heads:
    """`features` and `targets` have the words of all sentences in a row."""
    kinds, links, logit_mask = targets
    type_weights, link_weights = balancing(kinds, links, logit_mask.shape[1] - 1, balance)
    fit = partial(fit_logistic, inverse_l2=inverse_l2, iterations=iterations)
    return Heads(
        *fit(features, kinds, type_weights, adjust=logit_mask.add, context=context),
        *fit(*_taught_pairs(features, links), link_weights),
    )


def refit_types(
    prior: Heads,
    features: Tensor,
    targets: Targets,
    settings: PriorSettings,
    *,
    balance: float,
    inverse_l2: float,
    decay: float = 0.0,
    context: Context | None = None,
    iterations: int = 100,
) -> tuple[Tensor, Tensor]:
    """As in `fit_heads`, but the weights shrink towards the `prior`'s and not towards zero.

    With enough labels, the share `decay` of the prior is given up. `features` may have more
    columns than the prior.
    """
    classes, width = prior.type_matrix.shape
    trust, tying = trust_in(targets, settings), weight_tying(targets)
    kept, kept_bias = ((1 - decay * trust) * part.to(features) for part in prior[:2])
    expected = functional.linear(features[:, :width], kept, kept_bias)
    matrix, bias = fit_logistic(
        features,
        targets.types,
        class_weights(targets.types, classes, balance),
        inverse_l2=inverse_l2 * trust,
        adjust=lambda logits: unchecked_as_other(expected + logits @ tying.T, targets.logit_mask),
        bias_penalty=settings.bias_penalty,
        context=context,
        iterations=iterations,
    )
    matrix = (tying @ matrix.unflatten(0, (-1, classes))).flatten(0, 1)
    matrix[:classes, :width] += kept
    return matrix, tying @ bias + kept_bias


def refit_links(
    prior: Heads,
    features: Tensor,
    targets: Targets,
    settings: PriorSettings,
    *,
    balance: float,
    inverse_l2: float,
) -> tuple[Tensor, Tensor]:
    """As `refit_types`, for the other head."""
    kept, kept_bias = prior.link_matrix.to(features), prior.link_bias.to(features)
    pairs, links = _taught_pairs(features, targets.links)
    matrix, bias = fit_logistic(
        pairs,
        links,
        class_weights(links, len(Link), balance),
        inverse_l2=inverse_l2,
        adjust=functional.linear(pairs, kept, kept_bias).add,
        bias_penalty=settings.bias_penalty,
    )
    return kept + matrix, kept_bias + bias


def trust_in(targets: Targets, settings: PriorSettings) -> float:
    """From 0 to 1. One or two sentences must not undo what the descriptions say."""
    mentions = 1 + int(((targets.types > 0) & (targets.links != Link.JOIN)).sum())
    return min(1.0, mentions / (settings.enough_mentions * (2 + targets.logit_mask.shape[1]))) ** 2


def _taught_pairs(features: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
    taught = (links != IGNORED).nonzero()[:, 0]
    pairs = pair_features(torch.stack([features[taught - 1], features[taught]], dim=1))[:, 1]
    return pairs, links[taught]


def description_prior(
    described: Tensor,
    spread: Tensor,
    types: Sequence[EntityType],
    examples: Sequence[Example],
    *,
    weight: float,
    enough: int,
) -> Tensor:
    """[1 + N, d]: a lean towards what sets each description apart, which fades as examples come."""
    counts = Counter(mention.label for example in examples for mention in example.mentions)
    lack = torch.tensor([1 - counts[t.name] / enough for t in types]).clamp(min=0)
    directions = functional.normalize((described - described.mean(dim=0)) / spread, dim=1)
    return functional.pad(weight * lack.to(spread)[:, None] * directions, (0, SHAPE_COUNT, 1, 0))


def word_scores(types: Tensor, links: Tensor) -> Tensor:
    """[..., 2 + N]: the types' log-probabilities, then the log-odds of joining the word before."""
    return torch.cat([types.log_softmax(dim=-1), join_log_odds(links)], dim=-1)


def with_links(states: Tensor, links: Tensor, weight: float) -> Tensor:
    """[words, 1 + 2N]: each I state gains the word's log-odds of joining the one before."""
    opening, inside = states.tensor_split([1 + states.shape[1] // 2], dim=1)
    return torch.cat([opening, inside + weight * join_log_odds(links)], dim=1)


def join_log_odds(links: Tensor) -> Tensor:
    return links[..., :1] - links[..., 1:].logsumexp(dim=-1, keepdim=True)
