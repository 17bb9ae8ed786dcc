"""Adapting: place the prototypes, learn from the labels and the other texts, and fit them anew."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from spanseed.engine.decoding.boundaries import join_odds
from spanseed.engine.methods.tfp.fine_tuning import fine_tune
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.methods.tfp.prototypes import place_prototypes, refit_prototypes
from spanseed.engine.methods.tfp.self_training import pseudo_label
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.methods.tfp.tagger import TfpTagger
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.training import seeded
from spanseed.engine.neural.weights import starting_encoder
from spanseed.engine.progress import OnProgress, one_scale
from spanseed.engine.records import Example
from spanseed.engine.sampling.examples import covering_sample


class _Plan(NamedTuple):
    """The length of each stage, in training steps."""

    labelled: int
    guessing: int
    guessed: int
    refitting: int


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> TfpTagger:
    settings = Settings.with_values(options.settings).for_amount(_size(task.examples))
    device = pick_device(options.device)
    rng = random.Random(options.seed)
    sample = covering_sample(task.examples, settings.max_fit_words, rng)
    pool = _unlabelled_pool(task, settings, rng)
    plan = _plan(task.examples, sample, pool, settings)
    on_labelled, on_guessing, on_guessed, on_refitting = one_scale(on_progress, plan)

    with seeded(options.seed, device):
        encoder = starting_encoder(options, settings.layers, on_progress)
        network = Network(encoder, len(task.types), settings).to(device)
        network.read_anchors(task.types)
        tagger = TfpTagger(
            network, tuple(task.types), join_odds(task.examples), settings.mention_cost
        )
        tune = partial(fine_tune, network, types=task.types, rng=rng)

        place_prototypes(network, sample, task.types, on_progress)
        tune(
            task.examples,
            steps=plan.labelled,
            learning_rate=settings.learning_rate,
            balance=settings.balance,
            stage="Learning from your labels",
            on_progress=on_labelled,
        )
        if guessed := pseudo_label(tagger, task, [e.words for e in pool], on_guessing):
            repeats = max(
                1, round(settings.labelled_ratio * _size(pool) / max(1, _size(task.examples)))
            )
            tune(
                [*task.examples] * repeats + guessed,
                steps=plan.guessed,
                learning_rate=settings.guessed_learning_rate,
                balance=settings.guessed_balance,
                stage="Learning from your other texts",
                on_progress=on_guessed,
            )
            tagger = replace(tagger, mention_cost=settings.guessed_mention_cost)
    network.round_encoder()
    refit_prototypes(network, sample, task.types, on_refitting)
    return tagger


def _unlabelled_pool(task: Task, settings: Settings, rng: random.Random) -> list[Example]:
    """Empty where there is too little, beside the labelled text, to be worth the time."""
    # With many labels, guesses teach nothing new.
    if not settings.guessed_steps or _size(task.examples) >= settings.many_words:
        return []
    unmarked = [Example(tuple(words)) for words in task.unlabelled]
    pool = covering_sample(unmarked, settings.unlabelled_words, rng)
    return pool if _size(pool) >= max(settings.min_unlabelled_words, _size(task.examples)) else []


def _plan(
    labelled: Sequence[Example],
    sample: Sequence[Example],
    pool: Sequence[Example],
    settings: Settings,
) -> _Plan:
    is_taught = any(example.mentions for example in labelled)
    pool_batches = _size(pool) // settings.batch_words
    return _Plan(
        labelled=settings.steps_for(_size(labelled) / settings.batch_words) if is_taught else 0,
        guessing=pool_batches // 3,  # reading takes about a third of the time that learning does
        guessed=min(settings.guessed_steps, 2 * pool_batches),
        refitting=_size(sample) // settings.batch_words // 3 if settings.landmarks else 0,
    )


def _size(examples: Sequence[Example]) -> int:
    return sum(len(example.words) for example in examples)
