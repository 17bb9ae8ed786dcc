"""Fine-tuning: on all the types at once, or on one episode after another."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn

from spanseed.engine.decoding.transitions import Moves
from spanseed.engine.methods.tfp_paper.anchoring import Anchors
from spanseed.engine.methods.tfp_paper.network import make_network
from spanseed.engine.methods.tfp_paper.settings import Settings
from spanseed.engine.methods.tfp_paper.tagger import PaperTagger
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.targets import passage_targets
from spanseed.engine.neural.training import seeded, train
from spanseed.engine.neural.weights import starting_encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Example
from spanseed.engine.sampling.episodes import EpisodeSampler
from spanseed.engine.sampling.examples import varied_examples


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> PaperTagger:
    settings, device = Settings.with_values(options.settings), pick_device(options.device)
    rng = Random(options.seed)
    batches = _batches(task, settings, rng)

    with seeded(options.seed, device):
        encoder = starting_encoder(options, settings.layers, on_progress)
        network = make_network(encoder, len(task.types), settings).to(device)
        anchors = Anchors(encoder, task, settings, rng).to(device)

        def loss_at(step: int) -> Tensor:
            if step % settings.refresh_every == 0:
                anchors.refresh()
            types, batch = next(batches)
            network.anchors = anchors(types)
            passages = network.batcher.training_batch([example.words for example in batch], rng)
            return network.loss(passages, passage_targets(passages, batch, types, device))

        train(
            nn.ModuleList([network, anchors]),
            loss_at,
            steps=settings.steps_for(len(task.examples) / settings.batch_sentences),
            learning_rate=settings.learning_rate,
            head_rate=settings.head_rate,
            stage="Learning from your labels",
            on_progress=on_progress,
        )
        network.round_encoder()
        with torch.no_grad():
            anchors.refresh()
            network.anchors = anchors(task.types)
    return PaperTagger(network, tuple(task.types), Moves.count(task.examples))


def _batches(
    task: Task, settings: Settings, rng: Random
) -> Iterator[tuple[Sequence[EntityType], list[Example]]]:
    if settings.ways:
        sampler = EpisodeSampler(
            task.types, task.examples, ways=settings.ways, shots=settings.shots
        )
        while True:
            episode = sampler.draw(rng)
            yield episode.types, episode.support
    stream = varied_examples(task.examples, swap_chance=0, rng=rng)
    while True:
        yield task.types, list(islice(stream, settings.batch_sentences))
