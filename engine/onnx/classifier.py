"""A student's ONNX file in ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from spanseed.engine.classifier.folder import QUANTISED_ONNX, TOKENIZER, ModelFolder
from spanseed.engine.models import checkpoint
from spanseed.engine.models.windows import Floats, Pieces
from spanseed.engine.onnx.sessions import session_of, thread_count
from spanseed.engine.onnx.vocabulary import Vocabulary
from spanseed.engine.records import Words

# Students are trained on inputs up to this long, and attention's cost grows with the square.
STUDENT_ROOM = 254
_INPUTS_IN_A_TASK = 16
_SLOWER_FUSIONS = ("SkipLayerNormFusion",)  # its kernel takes longer than the two it replaces


class OnnxClassifier:
    room = STUDENT_ROOM

    def __init__(self, folder: ModelFolder) -> None:
        try:
            self._vocabulary = Vocabulary(folder.path / TOKENIZER)
            self._session = session_of(folder.path / QUANTISED_ONNX, without=_SLOWER_FUSIONS)
        except Exception as error:  # neither library has a class for its errors
            raise checkpoint.damaged(folder.path) from error

    def pieces(self, sentences: Sequence[Words]) -> list[list[Pieces]]:
        return self._vocabulary.pieces(sentences)

    def logits(self, inputs: Sequence[Pieces]) -> list[Floats]:
        """One at a time: the file scales a whole batch to 8 bits, so neighbours would matter."""
        starts = range(0, len(inputs), _INPUTS_IN_A_TASK)
        tasks = [inputs[start : start + _INPUTS_IN_A_TASK] for start in starts]
        with ThreadPoolExecutor(thread_count()) as pool:
            return [rows for done in pool.map(self._run, tasks) for rows in done]

    def _run(self, inputs: Sequence[Pieces]) -> list[Floats]:
        first, last, found = self._vocabulary.first, self._vocabulary.separator, []
        for pieces in inputs:
            ids = np.array([[first, *pieces, last]], dtype=np.int64)
            (logits,) = self._session.run(
                None, {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            )
            found.append(logits[0, 1:-1])
        return found
