"""A linear-chain CRF over the states O, B-1 ... B-N, I-1 ... I-N."""

import torch
from torch import Tensor, nn

from spanseed.engine.decoding import transitions
from spanseed.engine.decoding.chain import Scores
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.targets import BARRED, Targets, allowed_states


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
        agreeing = emissions + BARRED * ~allowed_states(wanted)
        surprise = self._log_total(emissions, real) - self._log_total(agreeing, real)
        return surprise.sum() / real.sum()

    def _log_total(self, emissions: Tensor, real: Tensor) -> Tensor:
        """[batch]: the forward algorithm over `emissions`, [batch, words, states]."""
        table = self.learned + self.legal.clamp(min=BARRED)
        totals = table[0] + emissions[:, 0]
        for n in range(1, emissions.shape[1]):
            onward = (totals[:, :, None] + table).logsumexp(dim=1) + emissions[:, n]
            totals = torch.where(real[:, n, None], onward, totals)
        return totals.logsumexp(dim=1)
