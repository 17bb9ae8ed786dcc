"""A linear-chain CRF over the states O, B-1 ... B-N, I-1 ... I-N."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine.decoding import transitions
from spanseed.engine.decoding.chain import Scores
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.targets import Link, Targets

_BARRED = -1e4  # minus infinity would make the gradients NaN


class Crf(nn.Module):
    legal: Tensor

    def __init__(self, type_count: int) -> None:
        super().__init__()
        legal = torch.from_numpy(transitions.legal(type_count)).float()
        self.register_buffer("legal", legal, persistent=False)
        self.learned = nn.Parameter(torch.zeros_like(legal))

    def table(self) -> Scores:
        """The transitions, for decoding."""
        return (self.learned + self.legal).detach().cpu().double().numpy()

    def loss(self, emissions: Tensor, wanted: Targets) -> Tensor:
        """Minus the log-probability, for each word, of the paths that agree with the labels."""
        real = wanted.types != IGNORED
        agreeing = emissions + _BARRED * ~_allowed_states(wanted)
        surprise = self._log_total(emissions, real) - self._log_total(agreeing, real)
        return surprise.sum() / real.sum()

    def _log_total(self, emissions: Tensor, real: Tensor) -> Tensor:
        """[batch]: the forward algorithm over `emissions`, [batch, words, states]."""
        table = self.learned + self.legal.clamp(min=_BARRED)
        totals = table[0] + emissions[:, 0]
        for n in range(1, emissions.shape[1]):
            onward = (totals[:, :, None] + table).logsumexp(dim=1) + emissions[:, n]
            totals = torch.where(real[:, n, None], onward, totals)
        return totals.logsumexp(dim=1)


def _allowed_states(wanted: Targets) -> Tensor:
    """[batch, words, states]: the labelled state, or any of a type that nobody looked for."""
    type_count = wanted.logit_mask.shape[2] - 1
    states = wanted.types.clamp(min=0) + type_count * (wanted.links == Link.JOIN)
    unchecked = wanted.logit_mask < 0
    labelled = functional.one_hot(states, 1 + 2 * type_count).bool()
    return labelled | torch.cat([unchecked, unchecked[..., 1:]], dim=2)
