"""What a network should answer for each word."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.models.windows import Passage
from spanseed.engine.neural.features import class_weights
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.records import EntityType, Example

# The label of words that teach nothing. No type can have it for a name.
DOUBTFUL = ""
_MASKED = -1e4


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
    return Targets(kinds, links, _MASKED * ((kinds == 0)[:, None] & unchecked))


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


def balancing(
    kinds: Tensor, links: Tensor, type_count: int, balance: float
) -> tuple[Tensor, Tensor]:
    """Class weights for types and for links, without which "other" would drown the rest."""
    return (
        class_weights(kinds[kinds != IGNORED], 1 + type_count, balance),
        class_weights(links[links != IGNORED], len(Link)),
    )
