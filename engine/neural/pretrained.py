"""Loading a pretrained encoder with transformers, and refusing one that would not work."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.checkpoint import fingerprint_of

# An encoder's top layers serve its pre-training task, and find entities worse than its middle ones.
_KEPT_SHARE = 2 / 3
_KEPT_SHARE_BY_FAMILY = {"mpnet": 1 / 2}
LOCAL_ONLY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


@lru_cache(maxsize=2)
def load_pretrained(name: str, folder: Path, layers: int | None) -> tuple[Any, Any, str]:
    """The model with its lowest `layers`, its tokenizer, and its weights' fingerprint."""
    silence()
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **LOCAL_ONLY)
        _check_family(config)
        tokenizer = _tokenizer(folder, config)
        share = _KEPT_SHARE_BY_FAMILY.get(config.model_type, _KEPT_SHARE)
        depth = config.num_hidden_layers
        config.num_hidden_layers = min(depth, layers or math.ceil(share * depth))
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, **LOCAL_ONLY
        ).eval()
        model.pooler = None  # unused, and drawn at random where the checkpoint has none
        _try_out(model, tokenizer)
    except Exception as error:  # each family and each tokenizer has its own ways to fail
        raise SpanseedError(f"Cannot use the encoder {name}: {first_line(error)}") from error
    weights = {name: part.detach().numpy() for name, part in model.named_parameters()}
    return model, tokenizer, fingerprint_of(weights)


def layers_of(model: nn.Module) -> nn.ModuleList:
    """Its stack of transformer layers, which each family names differently. Empty if none."""
    stacks = (part for part in model.modules() if isinstance(part, nn.ModuleList))
    return next(stacks, nn.ModuleList())


def silence() -> None:
    """Dropping layers on purpose would otherwise print a page of warnings."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def _check_family(config: Any) -> None:
    if config.is_encoder_decoder or config.model_type in ("albert", "longformer"):
        raise _wrong_family(config)
    # An anchor is a state that goes back in as an embedding.
    if getattr(config, "embedding_size", None) not in (None, config.hidden_size):
        raise ValueError(
            f"this {config.model_type} model's embeddings are narrower than its layers"
        )


def _tokenizer(folder: Path, config: Any) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, add_prefix_space=True, **LOCAL_ONLY
    )
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
        raise _wrong_family(config)
    # Without its files, transformers makes a tokenizer that reads every word as unknown.
    if len(tokenizer) < config.vocab_size / 2:
        raise ValueError("its tokenizer files are missing")
    return tokenizer


@torch.no_grad()
def _try_out(model: Any, tokenizer: Any) -> None:
    """Use it once as `Encoder` will, so that a misfit shows now and not in mid-training."""
    ids = tokenizer([["a"]], is_split_into_words=True, split_special_tokens=True)["input_ids"]
    inputs = model.get_input_embeddings()(torch.tensor(ids))
    states = model(inputs_embeds=inputs).last_hidden_state
    stack = layers_of(model)
    if states.shape != inputs.shape or not len(stack) or not hasattr(model, "embeddings"):
        raise _wrong_family(model.config)


def _wrong_family(config: Any) -> ValueError:
    return ValueError(f"it is a {config.model_type} model, not of BERT's or RoBERTa's kind")
