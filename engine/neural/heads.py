"""Two linear classifiers over words' features: one for the type, and one for the link.

They are all of the quick method, and they are where TFP's prototypes start.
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
from spanseed.engine.neural.targets import Link, Targets, balancing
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
        *fit(features, kinds, type_weights, offsets=logit_mask, context=context),
        *fit(*_taught_pairs(features, links), link_weights),
    )


def refit_heads(
    prior: Heads,
    features: Tensor,
    targets: Targets,
    settings: PriorSettings,
    *,
    balance: float,
    inverse_l2: float,
    context: Context | None = None,
    iterations: int = 100,
    extra: Tensor | None = None,
) -> Heads:
    """As `fit_heads`, but the weights shrink towards the `prior`'s and not towards zero.

    The `extra` features serve the types alone, and have the last columns of that matrix.
    """
    prior = Heads(*(part.to(features) for part in prior))
    mentions = 1 + int(((targets.types > 0) & (targets.links != Link.JOIN)).sum())
    # One or two sentences must not undo what the descriptions say.
    trust = min(1.0, mentions / (settings.enough_mentions * (2 + len(prior.type_bias)))) ** 2
    kept = 1 - settings.prior_decay * trust
    fit = partial(fit_logistic, bias_penalty=settings.bias_penalty, iterations=iterations)
    matrix, bias = fit(
        features if extra is None else torch.cat([features, extra], dim=1),
        targets.types,
        class_weights(targets.types, len(prior.type_bias), balance),
        inverse_l2=inverse_l2 * trust,
        offsets=targets.logit_mask + kept * functional.linear(features, *prior[:2]),
        context=context,
    )
    matrix[: len(bias), : features.shape[1]] += kept * prior.type_matrix
    bias += kept * prior.type_bias
    pairs, links = _taught_pairs(features, targets.links)
    link_matrix, link_bias = fit(
        pairs,
        links,
        class_weights(links, len(Link), balance),
        inverse_l2=settings.link_slack,
        offsets=functional.linear(pairs, *prior[2:]),
    )
    return Heads(matrix, bias, prior.link_matrix + link_matrix, prior.link_bias + link_bias)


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
    joined = links[..., :1] - links[..., 1:].logsumexp(dim=-1, keepdim=True)
    return torch.cat([types.log_softmax(dim=-1), joined], dim=-1)
