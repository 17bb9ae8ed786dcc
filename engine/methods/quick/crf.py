"""Fitting whole mentions: a linear CRF that begins from what a start expects.

Its loss is the softmax-margin (Gimpel and Smith 2010), by which the labelled path must outscore
each other path by a margin for every word that differs. The transitions are the decoder's.
"""

import math
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.decoding.chain import Chain
from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.neural.features import Context, classify, minimise, pair_features
from spanseed.engine.neural.heads import Heads, trust_in, with_links
from spanseed.engine.neural.kernel import FeatureMap
from spanseed.engine.neural.targets import (
    BARRED,
    Targets,
    allowed_states,
    by_state,
    labelled_states,
    weight_tying,
)

_CHAIN_WORDS = 32  # a chain is summed word by word, so a long one is cut about this often
_PLAINLY_OUTSIDE = 0.95
_SAMPLED_WORDS = 4  # in a row, of every `_CHAIN_WORDS`


def fit(
    prior: Heads,
    mapped: FeatureMap,
    features: Tensor,
    targets: Targets,
    context: Context,
    chain: Chain,
    settings: Settings,
) -> tuple[Tensor, Tensor]:
    """The matrix and the bias that score the chain's states from the `mapped` features.

    `features` and `targets` have the words of all sentences in a row.
    """
    classes, width = prior.type_matrix.shape
    path = labelled_states(targets)
    expected = _expected(prior, features, settings)
    kept = _worth_fitting(expected[:, :classes], path)
    features, expected = mapped(features[kept]), expected[kept]
    wrong = ~allowed_states(targets)[kept]
    context = replace(context, opens=(context.opens | ~kept.roll(1))[kept])
    lengths = _chain_lengths(context.opens, path[kept] < classes)

    # Each is in units of its prior's standard deviation, which also makes the fit converge sooner.
    shared = torch.zeros(3, classes, features.shape[1], requires_grad=True)
    inside = torch.zeros(3, classes - 1, features.shape[1], requires_grad=True)
    bias = torch.zeros(classes, requires_grad=True)
    trust, tying = trust_in(targets, settings), weight_tying(targets)

    def weights() -> tuple[Tensor, Tensor]:
        """A type's B and I states share a part of their weights, and differ by the rest."""
        apart = torch.cat([torch.zeros_like(shared[:, :1]), -inside, inside], dim=1)
        matrix = math.sqrt(settings.slack * trust) * by_state(tying @ shared, dim=1)
        matrix += math.sqrt(settings.inside_slack * trust) * apart
        spread = math.sqrt(settings.slack * trust / settings.bias_penalty)
        return matrix.flatten(0, 1), spread * by_state(tying @ bias, dim=0)

    def log_total(emissions: Tensor) -> Tensor:
        """The log partition function, whose gradient is the marginals."""
        marginals, total = chain.posterior(emissions.detach().numpy(), lengths)
        return total + (torch.from_numpy(marginals) * (emissions - emissions.detach())).sum()

    def loss() -> Tensor:
        emissions = expected + classify(features, *weights(), context)
        if targets.logit_mask.any():  # then many paths agree with the labels
            labelled = log_total(emissions + BARRED * wrong)
        else:
            labelled = (emissions * ~wrong).sum()
        misfit = log_total(emissions + settings.margin * wrong) - labelled
        return (misfit + sum(w.square().sum() for w in (shared, inside, bias)) / 2) / len(wrong)

    minimise(loss, [shared, inside, bias], settings.iterations)
    matrix, state_bias = (part.detach() for part in weights())
    matrix[: len(state_bias), :width] += by_state(prior.type_matrix, dim=0)
    return matrix, state_bias + by_state(prior.type_bias, dim=0)


def _expected(prior: Heads, features: Tensor, settings: Settings) -> Tensor:
    """[words, states]: the emissions before any label."""
    types = functional.linear(features, prior.type_matrix, prior.type_bias)
    links = functional.linear(pair_features(features), prior.link_matrix, prior.link_bias)
    return with_links(by_state(types, dim=1), links, settings.link_weight).double()


def _worth_fitting(types: Tensor, path: Tensor) -> Tensor:
    """Most words are plainly no entity, and a sample of those teaches as much as all of them."""
    hard = (path > 0) | (types.softmax(dim=1)[:, 0] < _PLAINLY_OUTSIDE)
    sampled = torch.arange(len(path)) % _CHAIN_WORDS < _SAMPLED_WORDS
    return hard | hard.roll(1) | hard.roll(-1) | sampled


def _chain_lengths(opens: Tensor, may_open: Tensor) -> list[int]:
    cuts = opens | (may_open & (torch.arange(len(opens)) % _CHAIN_WORDS == 0))
    return cuts.nonzero()[:, 0].diff(append=torch.tensor([len(opens)])).tolist()
