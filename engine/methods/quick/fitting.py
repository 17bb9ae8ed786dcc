"""Fitting the quick model."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.decoding.boundaries import join_odds
from spanseed.engine.methods.quick import crf
from spanseed.engine.methods.quick.probe import Probe, stacked
from spanseed.engine.methods.quick.reading import Reader
from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.methods.quick.tagger import QuickTagger
from spanseed.engine.models.interfaces import AdaptOptions, Task
from spanseed.engine.models.windows import SHAPE_COUNT
from spanseed.engine.neural import kernel
from spanseed.engine.neural.features import Context
from spanseed.engine.neural.heads import Heads, description_prior, fit_heads
from spanseed.engine.neural.losses import IGNORED
from spanseed.engine.neural.prior import prior_heads, standardise_as
from spanseed.engine.neural.targets import Targets, by_state, word_targets
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import EntityType, Example, Words
from spanseed.engine.sampling.examples import covering_sample, with_unseen_types_absent
from spanseed.engine.start import Start
from spanseed.engine.text.phrase_memory import PhraseMemory
from spanseed.engine.text.tokenize import words_of

_CHUNK_SENTENCES = 64
# All descriptions sound alike. What is particular to one shows against others, even if it is alone.
_COMMON_TYPES = (
    EntityType("thing", "An object or idea of any kind."),
    EntityType("word", "An ordinary part of a sentence."),
)


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> QuickTagger:
    settings, rng = Settings.with_values(options.settings), Random(options.seed)
    reader = Reader.load(options, {}, on_progress)
    examples = covering_sample(task.examples, settings.max_fit_words, rng)
    unmarked = [Example(tuple(words)) for words in task.unlabelled]
    background = [e.words for e in covering_sample(unmarked, settings.background_words, rng)]
    sentences = [example.words for example in examples] + background
    for start in range(0, len(sentences), _CHUNK_SENTENCES):
        done = start + len(reader.read(sentences[start : start + _CHUNK_SENTENCES]))
        on_progress(Progress("Reading your labels", done, len(sentences)))
    memory = PhraseMemory.of(task.examples, task.terms)
    tagger = fit(reader, task.types, examples, memory, background, settings)
    reader.store = None  # tagging a corpus must not fill the memory
    return tagger


@torch.no_grad()
def fit(
    reader: Reader,
    types: Sequence[EntityType],
    examples: Sequence[Example],
    memory: PhraseMemory,
    background: Sequence[Words],
    settings: Settings,
) -> QuickTagger:
    """Without a start or any example, the model has only its memory and the descriptions."""
    probe = Probe(reader.encoder, len(types), settings)
    tagger = QuickTagger(probe, reader, tuple(types), memory, join_odds(examples))
    if start := reader.encoder.start:
        _fit_from_start(tagger, start, examples)
    else:
        _fit_afresh(probe, reader, types, with_unseen_types_absent(examples), background)
    return tagger


def _fit_from_start(tagger: QuickTagger, start: Start, examples: Sequence[Example]) -> None:
    probe, settings = tagger.probe, tagger.probe.settings
    standardise_as(start, probe.standardise)
    prior = prior_heads(probe.encoder, start, tagger.types, settings)
    probe.descriptions = functional.normalize(prior.type_matrix[1:, :-SHAPE_COUNT])
    matrix, bias = by_state(prior.type_matrix, dim=0), by_state(prior.type_bias, dim=0)
    if any(example.words for example in examples):
        features, targets, context = _training_data(probe, tagger.reader, tagger.types, examples)
        mapped = kernel.FeatureMap.of(prior, features, targets.types, settings)
        chain = tagger.decoder.chain
        fitted, bias = crf.fit(prior, mapped, features, targets, context, chain, settings)
        matrix, near = mapped.split(fitted)
        probe.set_kernel(mapped.landmarks, near)
    probe.set_heads(Heads(matrix, bias, prior.link_matrix, prior.link_bias))


def _fit_afresh(
    probe: Probe,
    reader: Reader,
    types: Sequence[EntityType],
    examples: Sequence[Example],
    background: Sequence[Words],
) -> None:
    labelled = reader.read([example.words for example in examples])
    if sample := [*labelled[:: 1 + len(labelled) // 100], *reader.read(background)]:
        probe.standardise.fit(stacked(sample)[:, :-SHAPE_COUNT])
    spread = probe.standardise.spread
    described = _embed_descriptions(reader, [*types, *_COMMON_TYPES])
    apart = (described - described.mean(dim=0)) / spread
    probe.descriptions = functional.normalize(apart[: len(types)], dim=1)

    if any(example.mentions for example in examples):
        settings = probe.settings
        features, targets, context = _training_data(probe, reader, types, examples)
        heads = fit_heads(
            features,
            targets,
            balance=settings.balance_for(len(examples)),
            inverse_l2=settings.slack,
            context=context,
            iterations=settings.iterations,
        )
        probe.set_heads(heads)
        probe.type_matrix[: 1 + len(types)] += description_prior(
            described[: len(types)],
            spread,
            types,
            examples,
            weight=settings.prior_weight,
            enough=settings.enough_examples,
        )


def _training_data(
    probe: Probe, reader: Reader, types: Sequence[EntityType], examples: Sequence[Example]
) -> tuple[Tensor, Targets, Context]:
    """The words of all examples in a row."""
    features, context = probe.features(reader.read([example.words for example in examples]))
    columns = zip(*(word_targets(example, types) for example in examples), strict=True)
    targets = Targets(*map(torch.cat, columns))
    targets.links[context.opens] = IGNORED
    return features, targets, context


def _embed_descriptions(reader: Reader, types: Sequence[EntityType]) -> Tensor:
    """[types, width]: the mean state of each description's words, with the name counting more."""
    names = [words_of(entity_type.name) for entity_type in types]
    readings = reader.read([words_of(f"{t.name}: {t.description}") for t in types])
    means = [
        (2 * states.mean(axis=0, dtype=np.float32) + states[: len(name)].mean(axis=0)) / 3
        for name, states in zip(names, readings, strict=True)
    ]
    return torch.from_numpy(np.stack(means))[:, :-SHAPE_COUNT]
