"""A pretrained BERT- or RoBERTa-family encoder, cut down to its lower layers."""

import copy
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, Self, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine import start
from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.hardware import explaining_memory_errors, is_out_of_memory
from spanseed.engine.models.hub import locate
from spanseed.engine.models.windows import (
    MAX_POSITIONS,
    MAX_WORD_PIECES,
    Passage,
    Pieces,
    like_lengths,
)
from spanseed.engine.neural.devices import batch_positions, mixed_precision
from spanseed.engine.neural.packing import Batch, padded_shapes
from spanseed.engine.neural.pretrained import layers_of, load_pretrained
from spanseed.engine.progress import OnProgress, Progress, ignore_progress
from spanseed.engine.records import Words

ALL_LAYERS = 1000

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Encoder(nn.Module):
    def __init__(self, model: Any, tokenizer: Any, source: EncoderSource) -> None:
        super().__init__()
        self.model, self.tokenizer, self.source = model, tokenizer, source
        self.start = start.needed_by(source)
        self.inherited: frozenset[str] = frozenset()  # the weights that came from a saved model
        self.width: int = model.config.hidden_size
        # RoBERTa numbers its positions from just after the padding id.
        unused = getattr(model.embeddings, "padding_idx", -1) + 1
        self.window: int = min(MAX_POSITIONS, model.config.max_position_embeddings - unused)
        self._affordable: int | None = None  # positions in a batch, once memory has run out

    @classmethod
    def load(cls, source: EncoderSource, on_progress: OnProgress) -> "Encoder":
        """A private copy, free to be trained, of an encoder that is read from disk only once."""
        folder, revision = locate(source.name, source.revision, on_progress)
        on_progress(Progress("Loading the language model"))
        model, tokenizer, fingerprint = load_pretrained(source.name, folder, source.layers)
        if source.fingerprint not in (None, fingerprint):
            raise SpanseedError(
                f"The encoder {source.name} has changed since this model was adapted. Adapt again."
            )
        name = source.name if revision else str(folder)
        found = EncoderSource(name, revision, model.config.num_hidden_layers, fingerprint)
        model = copy.deepcopy(model)
        if needed := start.needed_by(source):
            if needed.encoder.fingerprint != fingerprint:
                raise SpanseedError(
                    f"The start {needed.name} was trained on another version of {source.name}. "
                    "Switch it off, with the setting start=none."
                )
            for weight, update in needed.updates():
                model.get_parameter(weight).data += torch.from_numpy(update)
            found = replace(found, start=needed.name, start_digest=needed.digest)
        return cls(model, tokenizer, found)

    def original(self) -> "Encoder":
        """This encoder as it was published: untrained by us, and with all its layers."""
        whole = EncoderSource(self.source.name, self.source.revision, layers=ALL_LAYERS)
        return Encoder.load(whole, ignore_progress).to(self.device)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def layers(self) -> nn.ModuleList:
        return layers_of(self.model)

    def train_top(self, share: float) -> None:
        """Let only the top `share` of the layers learn."""
        self.requires_grad_(False)
        self.layers[len(self.layers) - math.ceil(share * len(self.layers)) :].requires_grad_(True)

    def train(self, mode: bool = True) -> Self:
        """Frozen layers get no dropout: on Apple's GPUs, attention refuses it without gradients."""
        super().train(mode)
        for layer in self.layers:
            layer.train(mode and any(weights.requires_grad for weights in layer.parameters()))
        return self

    def in_batches(
        self,
        items: Sequence[_Item],
        length: Callable[[_Item], int],
        work: Callable[[list[_Item]], _Result],
    ) -> Iterator[tuple[list[_Item], _Result]]:
        """Do `work` on batches of like length, which halve for good when memory runs out."""

        def grouped(rest: Sequence[_Item]) -> deque[list[_Item]]:
            positions = self._affordable or batch_positions(self.device)
            batches = like_lengths(list(map(length, rest)), positions)
            return deque([rest[index] for index in batch] for batch in batches)

        waiting = grouped(items)
        with explaining_memory_errors():
            while waiting:
                batch = waiting.popleft()
                try:
                    yield batch, work(batch)
                except RuntimeError as error:
                    if len(batch) == 1 or not is_out_of_memory(error):
                        raise
                    self._affordable = len(batch) * length(batch[-1]) // 2
                    waiting = grouped([*chain(batch, *waiting)])

    @contextmanager
    def without_dropout(self) -> Iterator[None]:
        was_training = self.training
        self.eval()
        yield
        self.train(was_training)

    def changed_weights(self) -> dict[str, Tensor]:
        return {
            name: weights.detach()
            for name, weights in self.named_parameters()
            if weights.requires_grad or name in self.inherited
        }

    def pieces(self, sentences: Sequence[Words]) -> list[list[Pieces]]:
        """The piece ids of each word. Every word gets at least one."""
        words = list({word for sentence in sentences for word in sentence})
        encoded = self.tokenizer(
            [[word] for word in words] or [[""]],
            is_split_into_words=True,
            add_special_tokens=False,
            split_special_tokens=True,  # "[SEP]" in a document is text
            truncation=True,
            max_length=MAX_WORD_PIECES,
        )["input_ids"]
        unknown = [self.tokenizer.unk_token_id]
        ids = {word: found or unknown for word, found in zip(words, encoded, strict=False)}
        return [[ids[word] for word in sentence] for sentence in sentences]

    def pack(self, sentences: Sequence[Sequence[Pieces]]) -> Batch:
        marks = self.tokenizer
        first, last, pad = marks.cls_token_id, marks.sep_token_id, marks.pad_token_id
        return Batch.of(sentences, first, last, pad, self.device)

    def pack_passages(self, passages: Sequence[Passage]) -> Batch:
        batch = self.pack([passage.pieces for passage in passages])
        return replace(batch, shapes=padded_shapes(passages, batch.pooling))

    def embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.model.get_input_embeddings()(ids)
        return embedded

    def separator(self) -> Tensor:
        return self.embed(torch.tensor(self.tokenizer.sep_token_id, device=self.device))

    def forward(self, batch: Batch, prompt: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Read each sentence followed by its prompt of input vectors, [batch, slots, width].

        Returns the mean state of each word's pieces, [batch, words, width], and the slots' states.
        """
        inputs = self._inputs(batch)
        if prompt is None:
            prompt = inputs[:, :0]
        # The prompt comes before the padding, so that no sentence depends on its batch.
        ends, extra = batch.mask.sum(dim=1, keepdim=True), prompt.shape[1]
        slots = (ends + torch.arange(extra, device=self.device))[..., None].expand_as(prompt)
        inputs = functional.pad(inputs, (0, 0, 0, extra)).scatter(1, slots, prompt)
        mask = torch.arange(inputs.shape[1], device=self.device) < ends + extra
        with mixed_precision(self.device):
            output = self.model(inputs_embeds=inputs, attention_mask=mask.long())
        states = output.last_hidden_state.float()
        return batch.pooling @ states[:, : batch.ids.shape[1]], states.gather(1, slots)

    def blended_states(self, batch: Batch) -> Tensor:
        """[batch, words, width]: the mean of the top layer and the one a third below it.

        While nothing is trained, the two together find entities better than either.
        A start has trained the top layer, so then that alone is used.
        """
        if self.start:
            words: Tensor = self(batch)[0]
            return words
        with mixed_precision(self.device):
            layers = self.model(batch.ids, batch.mask, output_hidden_states=True).hidden_states
        states: Tensor = (layers[-1] + layers[math.ceil(2 * len(self.layers) / 3)]) / 2
        return batch.pooling @ states.float()

    def _inputs(self, batch: Batch) -> Tensor:
        """A start adds an embedding of the word's shape, so an uncased encoder sees capitals."""
        inputs = self.embed(batch.ids)
        if self.start is None or batch.shapes is None:
            return inputs
        by_shape = torch.from_numpy(self.start.weights["shape_embeddings"]).to(inputs)
        return inputs + batch.by_piece(batch.shapes) @ by_shape
