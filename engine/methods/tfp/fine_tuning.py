"""Fine-tuning the encoder and the prototypes together."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.neural.losses import attraction, separation
from spanseed.engine.neural.targets import (
    balancing,
    passage_targets,
    unchecked_as_other,
    word_targets,
)
from spanseed.engine.neural.training import train
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Example
from spanseed.engine.sampling.examples import batches, varied_examples


def fine_tune(
    network: Network,
    examples: Sequence[Example],
    types: Sequence[EntityType],
    *,
    steps: int,
    learning_rate: float,
    balance: float,
    rng: random.Random,
    stage: str,
    on_progress: OnProgress,
) -> None:
    if not steps:
        return
    settings, device = network.settings, network.anchors.device
    columns = zip(*(word_targets(example, types)[:2] for example in examples), strict=True)
    kinds, links = (torch.cat(column).to(device) for column in columns)
    type_weights, link_weights = balancing(kinds, links, len(types), balance)
    varied = varied_examples(examples, settings.swap_chance, rng)
    # With many types and short sentences, the prompts would take most of the time.
    stream = batches(varied, settings.batch_words, network.batcher.reserved // 3, rng)
    masked = unchecked_as_other if network.encoder.start else torch.add

    def loss_at(step: int) -> Tensor:
        if step and step % settings.refresh_every == 0:
            network.read_anchors(types)
        batch = next(stream)
        passages = network.batcher.training_batch([example.words for example in batch], rng)
        wanted, scores = passage_targets(passages, batch, types, device), network(passages)
        return (
            attraction(masked(scores.types, wanted.logit_mask), wanted.types, type_weights)
            + separation(scores.prototypes, settings.separation_temperature)
            + attraction(scores.links, wanted.links, link_weights)
        )

    train(
        network,
        loss_at,
        steps=steps,
        learning_rate=learning_rate,
        stage=stage,
        on_progress=on_progress,
    )
