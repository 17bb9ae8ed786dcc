"""What a word's label says about each type, given that each corpus marks only some types."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from spanseed.engine.pretraining.corpora import Corpus, Taxonomy

# An unmarked word is seldom of a type that its corpus leaves out, so it counts a little against it.
_UNMARKED_WEIGHT = 0.03


class Supervision(NamedTuple):
    """Indexed by a word's label, where 0 is unmarked, and then by type."""

    is_of: Tensor  # [1 + K, K]: whether the word is of that type
    weights: Tensor  # [corpora, 1 + K, K]: how far that is known

    @classmethod
    def of(cls, corpora: Sequence[Corpus], taxonomy: Taxonomy) -> "Supervision":
        names = list(taxonomy.types)
        lineages = [taxonomy.lineage(name) for name in names]
        is_a = torch.tensor([[name in line for name in names] for line in lineages])
        roots = torch.tensor([names.index(line[-1]) for line in lineages])
        unrelated = roots[:, None] != roots

        weights = []
        for corpus in corpora:
            complete = torch.tensor([name in corpus.complete for name in names])
            # [K, K]: a word would have been marked so, had it been of the type in this column.
            ruled_out = (complete & ~is_a).float() @ is_a.T.float() > 0
            unmarked = torch.where((is_a & complete).any(dim=1), 1.0, _UNMARKED_WEIGHT)
            weights.append(torch.cat([unmarked[None], (is_a | unrelated | ruled_out).float()]))
        return cls(torch.cat([torch.zeros(1, len(names)), is_a.float()]), torch.stack(weights))
