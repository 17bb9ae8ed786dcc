"""Adapting: place the prototypes, learn from the labels, then learn from the other texts too."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from spanseed.engine.checkpoint import EncoderSource, read_manifest
from spanseed.engine.errors import SpanseedError
from spanseed.engine.methods.tfp.anchors import read_anchors
from spanseed.engine.methods.tfp.guessing import guess_labels
from spanseed.engine.methods.tfp.network import Network
from spanseed.engine.methods.tfp.placing import place_prototypes
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.methods.tfp.tagger import TfpTagger
from spanseed.engine.methods.tfp.tuning import fine_tune
from spanseed.engine.neural import weights
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.training import seeded
from spanseed.engine.protocols import DEFAULT_ENCODER, AdaptOptions, OnProgress, Task, one_scale
from spanseed.engine.records import Example
from spanseed.engine.sampling import covering_sample

_DEFAULTS = Settings()


class _Plan(NamedTuple):
    """The length of each stage, in training steps."""

    labelled: int
    guessing: int
    guessed: int


def adapt(
    task: Task, options: AdaptOptions, on_progress: OnProgress, settings: Settings = _DEFAULTS
) -> TfpTagger:
    device = pick_device(options.device)
    rng = random.Random(options.seed)
    sample = covering_sample(task.examples, settings.max_fit_words, rng)
    pool = _unlabelled_pool(task, settings, rng)
    plan = _plan(task.examples, pool, settings)
    on_labelled, on_guessing, on_guessed = one_scale(on_progress, plan)

    with seeded(options.seed):
        encoder = Encoder.load(_encoder_source(options), on_progress)
        network = Network(encoder, len(task.types), settings)
        if options.start_from:
            weights.restore(network, options.start_from, encoder_only=True)
        network.to(device)
        network.anchors = read_anchors(encoder, task.types)
        tagger = TfpTagger(
            network, tuple(task.types), _join_odds(task.examples), settings.mention_cost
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
        if guessed := guess_labels(tagger, task, [e.words for e in pool], on_guessing):
            repeats = max(1, round(settings.labelled_ratio * _size(pool) / _size(task.examples)))
            tune(
                [*task.examples] * repeats + guessed,
                steps=plan.guessed,
                learning_rate=settings.guessed_learning_rate,
                balance=settings.guessed_balance,
                stage="Learning from your other texts",
                on_progress=on_guessed,
            )
            tagger = replace(tagger, mention_cost=settings.guessed_mention_cost)
    weights.round_encoder(network)
    return tagger


def _unlabelled_pool(task: Task, settings: Settings, rng: random.Random) -> list[Example]:
    """Empty where there is too little, beside the labelled text, to be worth the time."""
    unmarked = [Example(tuple(words)) for words in task.unlabelled]
    pool = covering_sample(unmarked, settings.unlabelled_words, rng)
    return pool if _size(pool) >= max(settings.min_unlabelled_words, _size(task.examples)) else []


def _plan(labelled: Sequence[Example], pool: Sequence[Example], settings: Settings) -> _Plan:
    steps = round(settings.epochs * _size(labelled) / settings.batch_words)
    pool_batches = _size(pool) // settings.batch_words
    return _Plan(
        labelled=min(settings.max_steps, max(settings.min_steps, steps)),
        guessing=pool_batches // 3,  # reading takes about a third of the time that learning does
        guessed=min(settings.guessed_steps, 2 * pool_batches),
    )


def _encoder_source(options: AdaptOptions) -> EncoderSource:
    if options.start_from is None:
        return EncoderSource(options.encoder or DEFAULT_ENCODER)
    source = read_manifest(options.start_from).encoder
    if options.encoder not in (None, source.name):
        raise SpanseedError(
            f"{options.start_from} was made with {source.name}; leave the encoder unset to use it."
        )
    return source


def _size(examples: Sequence[Example]) -> int:
    return sum(len(example.words) for example in examples)


def _join_odds(examples: Sequence[Example]) -> float:
    """How much likelier two neighbouring words of one type are to be one mention than two."""
    joined = sum(m.end - m.start - 1 for example in examples for m in example.mentions)
    touching = sum(
        left.end == right.start and left.label == right.label
        for example in examples
        for left, right in pairwise(example.mentions)
    )
    return (joined + 1) / (touching + 0.01)
