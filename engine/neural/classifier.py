"""Any token-classification model, run by transformers."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from spanseed.engine.classifier.folder import ModelFolder
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.windows import (
    MAX_POSITIONS,
    MAX_WORD_PIECES,
    Floats,
    Pieces,
    like_lengths,
)
from spanseed.engine.neural.devices import batch_positions, mixed_precision, pick_device
from spanseed.engine.neural.pretrained import LOCAL_ONLY, first_line, silence
from spanseed.engine.records import Words


class TorchClassifier:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        self._device = pick_device(device)
        silence()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder.path, add_prefix_space=True, **LOCAL_ONLY
            )
            model, report = transformers.AutoModelForTokenClassification.from_pretrained(
                folder.path, dtype=torch.float32, output_loading_info=True, **LOCAL_ONLY
            )
            if missing := report["missing_keys"]:  # transformers would draw them at random
                raise ValueError(f"its weights lack {min(missing)}")
            if len(self._tokenizer) < folder.vocabulary_size / 2:
                raise ValueError("its tokenizer files are missing")
        except Exception as error:  # each family and each tokenizer has its own ways to fail
            raise SpanseedError(
                f"Cannot use the model {folder.path}: {first_line(error)}"
            ) from error
        self._model = model.to(self._device).eval()
        self._before, self._after = _special_tokens(self._tokenizer)
        # RoBERTa's kind counts two positions that it cannot use.
        positions = getattr(model.config, "max_position_embeddings", MAX_POSITIONS) - 2
        self.room = min(positions, MAX_POSITIONS) - len(self._before) - len(self._after)

    def pieces(self, sentences: Sequence[Words]) -> list[list[Pieces]]:
        return word_pieces(self._tokenizer, sentences)

    @torch.inference_mode()
    def logits(self, inputs: Sequence[Pieces]) -> list[Floats]:
        rows = [torch.tensor([*self._before, *pieces, *self._after]) for pieces in inputs]
        found: dict[int, Floats] = {}
        for batch in like_lengths(list(map(len, rows)), batch_positions(self._device)):
            ids = pad_sequence([rows[n] for n in batch], True, self._tokenizer.pad_token_id or 0)
            mask = pad_sequence([torch.ones_like(rows[n]) for n in batch], True)
            with mixed_precision(self._device):
                output = self._model(ids.to(self._device), attention_mask=mask.to(self._device))
            logits = output.logits[:, len(self._before) :].float().cpu().numpy()
            found |= {n: own[: len(inputs[n])] for n, own in zip(batch, logits, strict=True)}
        return [found[number] for number in range(len(inputs))]


def word_pieces(tokenizer: Any, sentences: Sequence[Words]) -> list[list[Pieces]]:
    """The piece ids of each word. Every word gets at least one."""
    words = list({word for sentence in sentences for word in sentence})
    options = {"add_special_tokens": False, "split_special_tokens": True}
    encoded = tokenizer(words, **options)["input_ids"] if words else []
    unknown = [tokenizer.unk_token_id or 0]
    ids = {w: own[:MAX_WORD_PIECES] or unknown for w, own in zip(words, encoded, strict=True)}
    return [[ids[word] for word in sentence] for sentence in sentences]


def _special_tokens(tokenizer: Any) -> tuple[Pieces, Pieces]:
    """Those that go before a text, and those that go after it."""
    encoded = tokenizer("a", return_special_tokens_mask=True)
    ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
    return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
