"""A pretrained BERT- or RoBERTa-family encoder, cut down to its lower layers."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from spanseed.engine.checkpoint import EncoderSource, fingerprint_of
from spanseed.engine.errors import SpanseedError
from spanseed.engine.hub import locate
from spanseed.engine.neural.devices import mixed_precision
from spanseed.engine.neural.packing import Batch
from spanseed.engine.passages import MAX_POSITIONS, MAX_WORD_PIECES, Pieces
from spanseed.engine.protocols import OnProgress, Progress, Words, ignore_progress

# An encoder's top layers serve its pre-training task, and find entities worse than its middle ones.
_KEPT_SHARE = 2 / 3
_KEPT_SHARE_BY_FAMILY = {"mpnet": 1 / 2}
ALL_LAYERS = 1000


class Encoder(nn.Module):
    def __init__(self, model: Any, tokenizer: Any, source: EncoderSource) -> None:
        super().__init__()
        self.model, self.tokenizer, self.source = model, tokenizer, source
        self.inherited: frozenset[str] = frozenset()  # the weights that came from a saved model
        self.width: int = model.config.hidden_size
        # RoBERTa numbers its positions from just after the padding id.
        unused = getattr(model.embeddings, "padding_idx", -1) + 1
        self.window: int = min(MAX_POSITIONS, model.config.max_position_embeddings - unused)

    @classmethod
    def load(cls, source: EncoderSource, on_progress: OnProgress) -> "Encoder":
        """A private copy, free to be trained, of an encoder that is read from disk only once."""
        folder, revision = locate(source.name, source.revision, on_progress)
        on_progress(Progress("Loading the language model"))
        model, tokenizer, fingerprint = _pretrained(folder, source.layers)
        if source.fingerprint not in (None, fingerprint):
            raise SpanseedError(
                f"The encoder {source.name} has changed since this model was adapted. Adapt again."
            )
        name = source.name if revision else str(folder)
        found = EncoderSource(name, revision, model.config.num_hidden_layers, fingerprint)
        return cls(copy.deepcopy(model), tokenizer, found)

    def original(self) -> "Encoder":
        """This encoder as it was published: untrained by us, and with all its layers."""
        whole = EncoderSource(self.source.name, self.source.revision, layers=ALL_LAYERS)
        return Encoder.load(whole, ignore_progress).to(self.device)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def layers(self) -> nn.ModuleList:
        return next(part for part in self.model.modules() if isinstance(part, nn.ModuleList))

    def train_top(self, share: float) -> None:
        """Let only the top `share` of the layers learn."""
        self.requires_grad_(False)
        self.layers[len(self.layers) - math.ceil(share * len(self.layers)) :].requires_grad_(True)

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

    def embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.model.get_input_embeddings()(ids)
        return embedded

    def separator(self) -> Tensor:
        return self.embed(torch.tensor(self.tokenizer.sep_token_id, device=self.device))

    def forward(self, batch: Batch, prompt: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Read each sentence followed by its prompt of input vectors, [batch, slots, width].

        Returns the mean state of each word's pieces, [batch, words, width], and the slots' states.
        """
        inputs = self.embed(batch.ids)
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
        """
        with mixed_precision(self.device):
            layers = self.model(batch.ids, batch.mask, output_hidden_states=True).hidden_states
        states: Tensor = (layers[-1] + layers[math.ceil(2 * len(self.layers) / 3)]) / 2
        return batch.pooling @ states.float()


@lru_cache(maxsize=2)
def _pretrained(folder: Path, layers: int | None) -> tuple[Any, Any, str]:
    # Dropping layers on purpose would otherwise print a page of warnings.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **local)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            folder, add_prefix_space=True, **local
        )
        if None in (tokenizer.cls_token_id, tokenizer.sep_token_id) or config.is_encoder_decoder:
            raise ValueError(f"it is a {config.model_type} model, not of BERT's or RoBERTa's kind")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer files are missing")
        share = _KEPT_SHARE_BY_FAMILY.get(config.model_type, _KEPT_SHARE)
        depth = config.num_hidden_layers
        config.num_hidden_layers = min(depth, layers or math.ceil(share * depth))
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, **local
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().splitlines()[0]
        raise SpanseedError(f"Cannot use the encoder in {folder}: {cause}") from error
    model.pooler = None  # unused, and drawn at random where the checkpoint has none
    weights = {name: part.detach().numpy() for name, part in model.named_parameters()}
    return model.eval(), tokenizer, fingerprint_of(weights)
