"""Adapting: settle what the demonstrations may show, then fine-tune with them."""

import warnings
from collections.abc import Sequence
from itertools import islice
from random import Random

from torch import Tensor

from spanseed.engine.evaluation import metrics
from spanseed.engine.methods.demonstration.network import Network
from spanseed.engine.methods.demonstration.selection import combinations, single_shots
from spanseed.engine.methods.demonstration.settings import Settings
from spanseed.engine.methods.demonstration.tagger import DemonstrationTagger, make_selector
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.targets import passage_targets
from spanseed.engine.neural.training import seeded, train
from spanseed.engine.neural.weights import starting_encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import Example
from spanseed.engine.sampling.examples import covering_sample, varied_examples

_HELD_OUT_EVERY = 3
_MAX_HELD_OUT = 200


class _Adaptation:
    def __init__(self, task: Task, options: AdaptOptions, on_progress: OnProgress) -> None:
        self.task, self.options, self.on_progress = task, options, on_progress
        self.settings = Settings.with_values(options.settings)
        self.device, self.rng = pick_device(options.device), Random(options.seed)
        self.steps = self.settings.steps_for(len(task.examples) / self.settings.batch_sentences)

    def shots(self) -> tuple[Example, ...]:
        marked = [Example(e.words, e.mentions) for e in self.task.examples if e.mentions]
        match self.settings.selection:
            case "none":
                return ()
            case "popular":
                return next(combinations(marked, 1, self.rng))
            case "search":
                return self._search()
            case "random":
                return single_shots(covering_sample(marked, self.settings.max_shot_words, self.rng))
            case "sbert" | "bertscore":
                return tuple(covering_sample(marked, self.settings.max_shot_words, self.rng))

    def fit(
        self, examples: Sequence[Example], shots: tuple[Example, ...], steps: int, stage: str
    ) -> DemonstrationTagger:
        settings, types, rng = self.settings, self.task.types, Random(self.options.seed)
        stream = varied_examples(examples, swap_chance=0, rng=rng)
        with seeded(self.options.seed, self.device):
            encoder = starting_encoder(self.options, settings.layers, self.on_progress)
            network = Network(encoder, len(types), settings).to(self.device)
            selector = make_selector(shots, settings, self.device, self.on_progress)

            def loss_at(step: int) -> Tensor:
                batch = list(islice(stream, settings.batch_sentences))
                sentences = [example.words for example in batch]
                suffixes = network.suffixes(selector.choose(sentences, turn=step))
                passages = network.batcher.training_batch(sentences, rng)
                wanted = passage_targets(passages, batch, types, self.device)
                return network.crf.loss(network(passages, suffixes), wanted)

            train(
                network,
                loss_at,
                steps=steps,
                learning_rate=settings.learning_rate,
                head_rate=settings.head_rate,
                stage=stage,
                on_progress=self.on_progress,
            )
        network.round_encoder()
        return DemonstrationTagger(network, tuple(types), selector)

    def _search(self) -> tuple[Example, ...]:
        """Train briefly with each of a few combinations, and keep the best on held-out labels."""
        examples, settings = self.task.examples, self.settings
        every = combinations(examples, settings.search_mentions, self.rng)
        tries = list(islice(every, settings.search_tries))
        # The candidates' sentences are never held out, as their answers are on show.
        on_show = {shot.words for shots in tries for shot in shots}
        free = [example for example in dict.fromkeys(examples) if example.words not in on_show]
        count = min(len(free), len(examples) // _HELD_OUT_EVERY, _MAX_HELD_OUT)
        held_out = self.rng.sample(free, count)
        kept = [example for example in examples if example not in held_out]
        if len(tries) == 1 or not any(example.mentions for example in held_out):
            warnings.warn("Too few labels to search, so the popular ones are shown.", stacklevel=1)
            return tries[0]

        def merit(number: int) -> float:
            stage = f"Trying demonstration {number + 1} of {len(tries)}"
            tagger = self.fit(kept, tries[number], self.steps // 2, stage)
            predicted = tagger.predict([example.words for example in held_out])
            return metrics.score_examples(held_out, predicted).overall.f1

        return tries[max(range(len(tries)), key=merit)]


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> DemonstrationTagger:
    run = _Adaptation(task, options, on_progress)
    return run.fit(task.examples, run.shots(), run.steps, "Learning from your labels")
