"""Self-training: pseudo-labels for the unlabelled text, so that the model learns from that too.

A model that is taught its own guesses repeats its mistakes. Two things guard against that: each
mention's type is rescored out of context, and doubtful words teach nothing.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.methods.tfp.tagger import TfpTagger
from spanseed.engine.models.interfaces import Task
from spanseed.engine.models.settings import NO_START
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.features import class_weights, fit_logistic
from spanseed.engine.neural.phrases import embed_descriptions, embed_phrases
from spanseed.engine.neural.targets import DOUBTFUL
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example, Mention, Words

_CHUNK_SENTENCES = 32


def pseudo_label(
    tagger: TfpTagger, task: Task, sentences: Sequence[Words], on_progress: OnProgress
) -> list[Example]:
    settings = tagger.network.settings
    scores: list[Scores] = []
    for start in range(0, len(sentences), _CHUNK_SENTENCES):
        on_progress(Progress("Reading your other texts", start, len(sentences)))
        scores += tagger.score_words(sentences[start : start + _CHUNK_SENTENCES])
    found = [(n, m) for n, guess in enumerate(tagger.decode(scores)) for m in guess.mentions]
    if not found:
        return []

    on_progress(Progress("Comparing what it found with your descriptions", 1, 1))
    names = [sentences[n][m.start : m.end] for n, m in found]
    in_context = np.stack([scores[n][m.start : m.end, 1:-1].mean(axis=0) for n, m in found])
    alone = rescore_names(tagger.network.encoder.original(), task, names, settings)
    sureness, kinds = (torch.from_numpy(in_context) + alone).softmax(dim=1).max(dim=1)
    # Each type keeps its own surest, or the easy types would crowd out the rest.
    bars = {k: sureness[kinds == k].quantile(settings.doubted_share) for k in set(kinds.tolist())}

    mentions: list[list[Mention]] = [[] for _ in sentences]
    for (n, mention), sure, kind in zip(found, sureness, kinds.tolist(), strict=True):
        label = task.types[kind].name if sure >= bars[kind] else DOUBTFUL
        mentions[n].append(Mention(mention.start, mention.end, label))
    return [
        Example(tuple(words), _with_doubts(marked, rows, settings.sure_of_other))
        for words, marked, rows in zip(sentences, mentions, scores, strict=True)
    ]


def rescore_names(
    reader: Encoder, task: Task, names: Sequence[Words], settings: Settings
) -> Tensor:
    """[names, N]: how much each name, out of context, is like a type's examples and description."""
    labels = [entity_type.name for entity_type in task.types]
    known = [(e.words[m.start : m.end], m.label) for e in task.examples for m in e.mentions]
    known = known[:: 1 + len(known) // settings.max_known_names]
    described = settings.description_weight * _centred(embed_descriptions(reader, task.types))
    asked = embed_phrases(reader, names)
    # With a start, a type may be found without examples, and a fit to the others would veto it.
    if settings.start != NO_START and len({label for _, label in known}) < len(labels):
        return _centred(asked) @ described.T

    examples = embed_phrases(reader, [name for name, _ in known])
    targets = torch.tensor([labels.index(label) for _, label in known])
    weights = class_weights(targets, len(labels))
    matrix, bias = fit_logistic(_centred(examples), targets, weights, inverse_l2=settings.slack)
    return functional.linear(
        functional.normalize(asked - examples.mean(dim=0), dim=1),
        settings.name_weight * matrix + described,
        settings.name_weight * bias,
    )


def _centred(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors - vectors.mean(dim=0), dim=1)


def _with_doubts(mentions: list[Mention], scores: Scores, bar: float) -> tuple[Mention, ...]:
    """Add a doubtful mention for each unmarked word that may yet be an entity."""
    doubted = np.exp(scores[:, 0]) < bar
    for mention in mentions:
        doubted[mention.start : mention.end] = False
    doubts = [Mention(n, n + 1, DOUBTFUL) for n in np.flatnonzero(doubted).tolist()]
    return tuple(sorted(mentions + doubts, key=lambda mention: mention.start))
