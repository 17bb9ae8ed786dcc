"""An encoder in ONNX Runtime that reads a prompt after each sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from spanseed.engine.models.windows import MAX_POSITIONS, Floats, Passage, cut, room_in
from spanseed.engine.onnx.graph import layer_stack
from spanseed.engine.onnx.pretrained import Pretrained
from spanseed.engine.onnx.sessions import session_of, thread_count
from spanseed.engine.records import Words

_BATCH_POSITIONS = 512
_MOST_SAMPLES = 16

# From a passage, its words' states and the prompt's, to a row of scores for each word.
Head = Callable[[Passage, Floats, Floats], Floats]


class _Remembered(NamedTuple):
    """What the encoder makes of the prompt after a typical sentence."""

    states: Floats
    keys: Floats
    values: Floats


class PromptedEncoder:
    """A prompt that is longer than the sentence is not read anew, but attended to as remembered.

    With many types that saves most of the work. The `samples` stand for typical sentences.
    """

    def __init__(self, pretrained: Pretrained, prompt: Floats, samples: Sequence[Words]) -> None:
        weights, config = pretrained.weights, pretrained.config
        self._vocabulary, self._prompt = pretrained.vocabulary, prompt
        self._embeddings = weights["embeddings.word_embeddings.weight"]
        self._shape_embeddings = pretrained.shape_embeddings
        self._positions = weights["embeddings.position_embeddings.weight"]
        self._positions = self._positions[pretrained.family.first_position :][:MAX_POSITIONS]
        if (segments := weights.get("embeddings.token_type_embeddings.weight")) is not None:
            self._positions = self._positions + segments[0]
        self._room = room_in(len(self._positions), len(prompt))
        self._bias = _distance_bias(weights.get("encoder.relative_attention_bias.weight"))

        layers, heads = pretrained.layers, config["num_attention_heads"]
        graph = layer_stack(
            weights,
            pretrained.family.parts,
            layers=layers,
            heads=heads,
            epsilon=config["layer_norm_eps"],
        )
        self._session = session_of(graph)
        self._nothing = np.zeros((layers, heads, 0, prompt.shape[1] // heads), np.float32)
        self._remembered = self._remember(samples) if len(prompt) else None

    def score(self, sentences: Sequence[Words], head: Head) -> Iterator[tuple[Passage, Floats]]:
        def scored(batch: list[Passage]) -> list[tuple[Passage, Floats]]:
            readings = zip(batch, *self._read(batch), strict=True)
            return [(p, head(p, _by_word(p, own), prompt)) for p, own, prompt in readings]

        with ThreadPoolExecutor(thread_count()) as pool:
            for results in pool.map(scored, _batches(self._passages(sentences))):
                yield from results

    def _passages(self, sentences: Sequence[Words]) -> list[Passage]:
        return cut(sentences, self._vocabulary.pieces(sentences), self._room)

    def _read(self, batch: list[Passage]) -> tuple[Floats, Sequence[Floats]]:
        """The states of the pieces, and of the prompt."""
        length = batch[0].length
        if self._remembered is None or length >= len(self._prompt):
            (states,) = self._run(["states"], batch, None)
            return states, list(states[:, length:])
        (states,) = self._run(["states"], batch, self._remembered)
        return states, [self._remembered.states] * len(batch)

    def _remember(self, samples: Sequence[Words]) -> _Remembered:
        passages, slots = self._passages(samples)[:_MOST_SAMPLES], len(self._prompt)
        readings = (self._run(list(_Remembered._fields), [one], None) for one in passages)
        own = ([part[0, ..., -slots:, :].copy() for part in reading] for reading in readings)
        return _Remembered(*(np.mean(parts, axis=0) for parts in zip(*own, strict=True)))

    def _run(
        self, wanted: list[str], batch: list[Passage], known: _Remembered | None
    ) -> list[Floats]:
        first, last = self._vocabulary.first, self._vocabulary.separator
        ids = [[first, *(piece for word in p.pieces for piece in word), last] for p in batch]
        inputs = self._embeddings[ids]
        if self._shape_embeddings is not None:
            shapes = [np.repeat(p.shapes, [len(word) for word in p.pieces], axis=0) for p in batch]
            inputs[:, 1:-1] += np.einsum("bps,sd->bpd", shapes, self._shape_embeddings)
        if known is None:
            inputs = np.hstack([inputs, np.tile(self._prompt, (len(batch), 1, 1))])
        read, seen = inputs.shape[1], batch[0].length + len(self._prompt)
        feed = {
            "inputs": inputs + self._positions[:read],
            "bias": self._bias[:, :read, :seen],
            "prompt_keys": known.keys if known else self._nothing,
            "prompt_values": known.values if known else self._nothing,
        }
        return list(self._session.run(wanted, feed))


def _batches(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Each of one length, longest first. Padding would round a sentence by its neighbours."""
    by_length = defaultdict(list)
    for passage in passages:
        by_length[passage.length].append(passage)
    for length, alike in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_POSITIONS // length)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _by_word(passage: Passage, states: Floats) -> Floats:
    sizes = np.array([len(word) for word in passage.pieces])
    sums = np.add.reduceat(states[1 : passage.length - 1], sizes.cumsum() - sizes)
    return np.asarray(sums / sizes[:, None].astype(np.float32))


def _distance_bias(table: Floats | None) -> Floats:
    """[heads, from, to]. MPNet has 16 classes of distance each way: 8 exact, then ever wider."""
    ahead = np.arange(MAX_POSITIONS) - np.arange(MAX_POSITIONS)[:, None]
    if table is None:
        return np.zeros((1, *ahead.shape), np.float32)
    distances = np.abs(ahead)
    wide = 8 + (2 * np.log2(distances.clip(min=8) / 8)).astype(int)
    classes = np.where(distances < 8, distances, wide.clip(max=15)) + 16 * (ahead > 0)
    return np.ascontiguousarray(table.T[:, classes])
