"""The frozen encoder's reading of each word. It never changes, so it can be kept."""

import hashlib
from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from spanseed.engine.methods.quick.settings import Settings
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.models.windows import SHAPE_COUNT, Passage
from spanseed.engine.neural.batching import Batcher
from spanseed.engine.neural.devices import pick_device
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.neural.packing import padded_shapes
from spanseed.engine.neural.weights import starting_encoder
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import Words

States = NDArray[np.float16]  # [words, width + SHAPE_COUNT]


class Store(Protocol):
    def get(self, key: str, /) -> States | None: ...

    def __setitem__(self, key: str, states: States, /) -> None: ...


class Reader:
    def __init__(self, encoder: Encoder, store: Store | None = None) -> None:
        self.encoder, self.store = encoder.requires_grad_(False), store
        self._batcher = Batcher(encoder, reserved=0)

    @classmethod
    def load(cls, options: AdaptOptions, store: Store | None, on_progress: OnProgress) -> "Reader":
        device, layers = pick_device(options.device), Settings.with_values(options.settings).layers
        return cls(starting_encoder(options, layers, on_progress).to(device), store)

    def has_read(self, words: Words) -> bool:
        return self._stored(words) is not None

    def read(self, sentences: Sequence[Words]) -> list[States]:
        found = {words: self._stored(words) for words in map(tuple, sentences)}
        known = {words: states for words, states in found.items() if states is not None}
        if new := [words for words in found if words not in known]:
            rows = self._batcher.score_words(new, self._encode, self.encoder.width + SHAPE_COUNT)
            for words, states in zip(new, rows, strict=True):
                known[words] = states.astype(np.float16)
                if self.store is not None:
                    self.store[self._key(words)] = known[words]
        return [known[tuple(words)] for words in sentences]

    def _encode(self, batch: list[Passage]) -> Tensor:
        states = self.encoder.blended_states(self.encoder.pack_passages(batch))
        return torch.cat([states, padded_shapes(batch, states)], dim=2)

    def _stored(self, words: Words) -> States | None:
        return None if self.store is None else self.store.get(self._key(words))

    def _key(self, words: Words) -> str:
        source = self.encoder.source
        named = "\0".join(
            [f"{source.fingerprint} {source.layers}{source.start_digest or ''}", *words]
        )
        return hashlib.blake2b(named.encode(errors="replace"), digest_size=12).hexdigest()
