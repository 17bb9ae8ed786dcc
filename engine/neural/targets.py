"""What a network should answer for each word."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.models.windows import Passage
from spanseed.engine.neural.features import class_weights
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.records import EntityType, Example

# The label of words that teach nothing. No type can have it for a name.
DOUBTFUL = ""
BARRED = -1e4  # minus infinity would make gradients NaN
_TIED_SHARE = 0.5


class Link(IntEnum):
    """How a word stands to the one before it."""

    JOIN = 0  # they are in one mention
    EDGE = 1  # a mention starts or ends between them
    TOUCH = 2  # one ends and another of its type starts; rare, so it needs a class of its own


class Targets(NamedTuple):
    types: Tensor  # [..., words]; 0 is "other"
    links: Tensor  # [..., words]; taught only within and at the edges of mentions
    # [..., words, 1 + N], to add to the scores: an unmarked word must not count against a type
    # that nobody looked for.
    logit_mask: Tensor


def word_targets(example: Example, types: Sequence[EntityType]) -> Targets:
    names = [entity_type.name for entity_type in types]
    kinds = torch.zeros(len(example.words), dtype=torch.long)
    links = torch.full_like(kinds, IGNORED)
    for mention in example.mentions:
        start, end = mention.start, mention.end
        if mention.label == DOUBTFUL:
            kinds[start:end] = links[start:end] = IGNORED
            continue
        kinds[start:end] = 1 + names.index(mention.label)
        links[start : end + 1] = Link.EDGE
        links[start + 1 : end] = Link.JOIN
        if start > 0 and kinds[start - 1] == kinds[start]:
            links[start] = Link.TOUCH
    unchecked = torch.tensor([False, *(name in example.unchecked for name in names)])
    return Targets(kinds, links, BARRED * ((kinds == 0)[:, None] & unchecked))


def passage_targets(
    passages: Sequence[Passage],
    examples: Sequence[Example],
    types: Sequence[EntityType],
    device: torch.device,
) -> Targets:
    """One padded row for each passage."""
    rows = (
        [part[passage.window.read] for part in word_targets(examples[passage.sentence], types)]
        for passage in passages
    )
    kinds, links, logit_mask = (
        pad_sequence(list(parts), batch_first=True, padding_value=IGNORED).to(device)
        for parts in zip(*rows, strict=True)
    )
    links[:, 0] = IGNORED  # no word comes before the first
    return Targets(kinds, links, logit_mask)


def by_state(by_type: Tensor, dim: int) -> Tensor:
    """From "other" and N types to a chain's states: O, then each type as B, then each as I."""
    return torch.cat([by_type, by_type.narrow(dim, 1, by_type.shape[dim] - 1)], dim)


def labelled_states(targets: Targets) -> Tensor:
    type_count = targets.logit_mask.shape[-1] - 1
    return targets.types.clamp(min=0) + type_count * (targets.links == Link.JOIN)


def allowed_states(targets: Targets) -> Tensor:
    """[..., words, states]: the labelled state, or any of a type that nobody looked for."""
    unchecked = by_state(targets.logit_mask < 0, dim=-1)
    return unchecked | functional.one_hot(labelled_states(targets), unchecked.shape[-1]).bool()


def weight_tying(targets: Targets) -> Tensor:
    """[1 + N, 1 + N]: multiplies fitted weights, so that a type shares some of those of "other".

    It does so as far as nobody looked for it, since all that "other" learns would else drown it.
    """
    unchecked = (targets.logit_mask < 0).sum(dim=0) / (targets.types == 0).sum().clamp(min=1)
    tying = torch.eye(len(unchecked), device=unchecked.device)
    tying[:, 0] += _TIED_SHARE * unchecked
    return tying


def unchecked_as_other(logits: Tensor, logit_mask: Tensor) -> Tensor:
    """Add the chances of the types that nobody looked for to that of "other".

    Merely masking them would teach that their mentions are "other", against what a start knows.
    """
    unchecked = logits.masked_fill(logit_mask == 0, BARRED).logsumexp(dim=-1, keepdim=True)
    other = torch.logaddexp(logits[..., :1], unchecked)
    return torch.cat([other, (logits + logit_mask)[..., 1:]], dim=-1)


def balancing(
    kinds: Tensor, links: Tensor, type_count: int, balance: float
) -> tuple[Tensor, Tensor]:
    """Class weights for types and for links, without which "other" would drown the rest."""
    return (
        class_weights(kinds[kinds != IGNORED], 1 + type_count, balance),
        class_weights(links[links != IGNORED], len(Link)),
    )
