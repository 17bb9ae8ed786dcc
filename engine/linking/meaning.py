"""Embedding short phrases with a sentence encoder, without torch."""

from collections.abc import Sequence

import numpy as np

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.windows import Floats, Passage
from spanseed.engine.progress import OnProgress

_ENCODER = EncoderSource("sentence-transformers/all-MiniLM-L6-v2", layers=6)


def encoder_if_any(on_progress: OnProgress, notes: Notes) -> "PhraseEncoder | None":
    """Linking by the letters is still worth having where the encoder cannot be fetched."""
    try:
        return PhraseEncoder(on_progress)
    except SpanseedError:
        notes.add(f"Linked by spelling alone, as {_ENCODER.name} could not be fetched")
        return None


class PhraseEncoder:
    def __init__(self, on_progress: OnProgress) -> None:
        from spanseed.engine.onnx import pretrained  # ONNX Runtime would slow the server's start
        from spanseed.engine.onnx.encoder import PromptedEncoder

        if not (base := pretrained.read(_ENCODER, on_progress)):
            raise SpanseedError(f"The download of {_ENCODER.name} is damaged.")
        self.width: int = base.config["hidden_size"]
        self._encoder = PromptedEncoder(base, np.zeros((0, self.width), np.float32), ())

    def embed(self, phrases: Sequence[str]) -> Floats:
        """[phrases, width], each of length one."""
        sums = np.zeros((len(phrases), self.width), np.float32)
        for passage, total in self._encoder.score([p.split() or [p] for p in phrases], _summed):
            sums[passage.sentence] += total
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def _summed(passage: Passage, states: Floats, _: Floats) -> Floats:
    sizes = np.array([[len(word)] for word in passage.pieces], np.float32)
    return np.asarray((sizes * states).sum(axis=0))
