"""What the network should answer for each word: its type, and whether it continues a mention."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.methods.tfp.losses import IGNORED
from spanseed.engine.methods.tfp.network import Link, Passage
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.neural.features import class_weights
from spanseed.engine.records import EntityType, Example


def word_targets(example: Example, types: Sequence[EntityType]) -> Tensor:
    """[words, 2]. Links are taught only within and at the edges of mentions."""
    names = [entity_type.name for entity_type in types]
    targets = torch.tensor([0, IGNORED]).repeat(len(example.words), 1)
    for mention in example.mentions:
        kind = 1 + names.index(mention.label)
        touches = mention.start > 0 and targets[mention.start - 1, 0] == kind
        targets[mention.start : mention.end, 0] = kind
        targets[mention.start : mention.end + 1, 1] = Link.EDGE
        targets[mention.start + 1 : mention.end, 1] = Link.JOIN
        if touches:
            targets[mention.start, 1] = Link.TOUCH
    return targets


def passage_targets(
    passages: Sequence[Passage], examples: Sequence[Example], types: Sequence[EntityType]
) -> Tensor:
    """[batch, words, 2], padded."""
    rows = [word_targets(examples[p.sentence], types)[p.window.read] for p in passages]
    targets = pad_sequence(rows, batch_first=True, padding_value=IGNORED)
    targets[:, 0, 1] = IGNORED  # no word comes before the first
    return targets


def balancing(targets: Tensor, type_count: int, settings: Settings) -> tuple[Tensor, Tensor]:
    """Class weights for types and for links, without which "other" would drown the rest."""
    types, links = targets.unbind(dim=1)
    return (
        class_weights(types, 1 + type_count, settings.balance),
        class_weights(links[links != IGNORED], len(Link)),
    )
