"""Storing only the weights that differ from the pretrained encoder's."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from spanseed.engine import checkpoint

_ENCODER = "encoder."


@torch.no_grad()
def round_encoder(model: nn.Module) -> None:
    """Round now as `save` will, so that a model predicts the same before and after."""
    for name, weights in model.named_parameters():
        if name.startswith(_ENCODER) and weights.requires_grad:
            weights.copy_(weights.half())


def save(model: nn.Module, path: Path) -> None:
    """The encoder's trained layers in half precision, and all the rest in full."""
    save_file({name: weights.cpu().contiguous() for name, weights in _own(model).items()}, path)


def restore(model: nn.Module, folder: Path, *, encoder_only: bool = False) -> None:
    try:
        stored = load_file(folder / checkpoint.WEIGHTS)
        if encoder_only:
            stored = {name: w for name, w in stored.items() if name.startswith(_ENCODER)}
        elif stored.keys() != _own(model).keys():
            raise checkpoint.damaged(folder)
        model.load_state_dict(stored, strict=False)
    except (OSError, RuntimeError, SafetensorError) as error:
        raise checkpoint.damaged(folder) from error


def _own(model: nn.Module) -> dict[str, Tensor]:
    return {
        name: weights.detach().half() if name.startswith(_ENCODER) else weights.detach()
        for name, weights in model.state_dict(keep_vars=True).items()
        if weights.requires_grad or not name.startswith(_ENCODER)
    }
