"""An adapted TFP model on a CPU, in 8-bit integers. It computes what `network` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.methods.tfp.details import Details
from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.models import checkpoint
from spanseed.engine.models.checkpoint import Manifest
from spanseed.engine.models.windows import SHAPE_COUNT, Floats, Passage, stitch
from spanseed.engine.onnx import pretrained
from spanseed.engine.onnx.encoder import PromptedEncoder
from spanseed.engine.onnx.product import Product
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import EntityType, Prediction, Words
from spanseed.engine.text.tokenize import words_of

_ENCODER = "encoder.model."


class _Votes:
    """What a word's likeness to the landmarks, and its neighbours, add to its types' logits."""

    def __init__(self, weights: dict[str, Floats], settings: Settings) -> None:
        self._cosines, self._votes = Product(weights["landmarks"]), Product(weights["vote_matrix"])
        self._settings = settings

    def __call__(self, words: Floats) -> Floats:
        cosines = self._cosines(words / np.linalg.norm(words, axis=1, keepdims=True))
        near = np.exp(self._settings.kernel_sharpness * (cosines - 1))
        own, onward, back = np.hsplit(self._votes(np.hstack([words, near])), 3)
        own[1:] += self._settings.context_weight * onward[:-1]
        own[:-1] += self._settings.context_weight * back[1:]
        return own


@dataclass(frozen=True)
class FastTagger:
    manifest: Manifest
    details: Details
    weights: dict[str, Floats]  # as they are stored
    encoder: PromptedEncoder
    votes: _Votes | None

    @property
    def types(self) -> Sequence[EntityType]:
        return self.manifest.types

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        return self.details.decode(self.types, self.score_words(sentences))

    def score_words(self, sentences: Sequence[Words]) -> list[Scores]:
        return stitch(sentences, self.encoder.score(sentences, self._score), 2 + len(self.types))

    def save(self, folder: Path) -> None:
        checkpoint.save(folder, self.manifest, partial(save_file, self.weights))

    def _score(self, passage: Passage, states: Floats, prompt: Floats) -> Floats:
        settings, weights = self.details.settings, self.weights
        words = np.hstack([self._standardised(states), settings.shape_weight * passage.shapes])
        prototypes = weights["offsets"].copy()
        anchors = prompt[::2] if settings.in_context else weights["anchors"]
        prototypes[:, :-SHAPE_COUNT] += settings.anchor_weight * self._standardised(anchors)
        # A word's own length adds the same to its distance from every prototype (7).
        nearness = 2 * _products(words, prototypes) - np.square(prototypes).sum(axis=1)
        types = weights["bias"] + nearness / settings.temperature
        if self.votes:
            types += self.votes(words)

        before = np.vstack([np.zeros_like(words[:1]), words[:-1]])
        pairs = np.hstack([before, words, 3 * (before * words).sum(axis=1, keepdims=True)])
        links = _products(pairs, weights["link.weight"]) + weights["link.bias"]
        return np.hstack([types - _log_total(types), links[:, :1] - _log_total(links[:, 1:])])

    def _standardised(self, states: Floats) -> Floats:
        evened = (states - self.weights["standardise.mean"]) / self.weights["standardise.spread"]
        return np.asarray(evened / np.linalg.norm(evened, axis=1, keepdims=True))


def load(folder: Path, on_progress: OnProgress) -> FastTagger | None:
    """None if the runtime does not know the model's encoder."""
    manifest, details = checkpoint.read_details(folder, Details)
    weights = load_file(checkpoint.sound_weights(folder))
    if len(weights["anchors"]) != 1 + len(manifest.types):
        raise checkpoint.damaged(folder)
    if not (base := pretrained.read(manifest.encoder, on_progress)):
        return None
    on_progress(Progress("Loading the language model"))
    for name, changed in weights.items():
        if name.startswith(_ENCODER):
            base.weights[name.removeprefix(_ENCODER)] = changed.astype(np.float32)
    separator = base.weights["embeddings.word_embeddings.weight"][base.vocabulary.separator]
    prompt = np.tile(separator, (2 * len(weights["anchors"]) - 1, 1))
    prompt[::2] = weights["anchors"]  # (4)
    prompt = prompt if details.settings.in_context else prompt[:0]
    samples = [words_of(t.description or t.name) for t in manifest.types]
    votes = _Votes(weights, details.settings) if np.any(weights.get("vote_matrix", 0)) else None
    return FastTagger(manifest, details, weights, PromptedEncoder(base, prompt, samples), votes)


def _products(left: Floats, right: Floats) -> Floats:
    """Not by BLAS, whose own threads would compete with the encoder's."""
    return np.asarray(np.einsum("id,jd->ij", left, right))


def _log_total(logs: Floats) -> Floats:
    return np.asarray(np.logaddexp.reduce(logs, axis=1, keepdims=True))
