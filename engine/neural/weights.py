"""Storing only the weights that differ from the pretrained encoder's, and building on them."""

from dataclasses import replace
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from spanseed.engine import start
from spanseed.engine.models import checkpoint
from spanseed.engine.models.checkpoint import EncoderSource
from spanseed.engine.models.interfaces import DEFAULT_ENCODER, AdaptOptions
from spanseed.engine.models.settings import NO_START
from spanseed.engine.neural.encoder import Encoder
from spanseed.engine.progress import OnProgress

_ENCODER = "encoder."


class WithEncoder(nn.Module):
    """A method's network: an encoder, and whatever the method puts on top of it."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    @torch.no_grad()
    def round_encoder(self) -> None:
        """Round now as `save` will, so that a model predicts the same before and after."""
        for weights in self.encoder.changed_weights().values():
            weights.copy_(weights.half())

    def save(self, path: Path) -> None:
        """The encoder's changed weights in half precision, and all the rest in full."""
        changed = {_ENCODER + name: w.half() for name, w in self.encoder.changed_weights().items()}
        save_file({n: w.cpu().contiguous() for n, w in (changed | self._head()).items()}, path)

    def restore(self, folder: Path) -> None:
        head = _restore_encoder(self.encoder, folder)
        needed = {name for name, w in self.encoder.named_parameters() if w.requires_grad}
        if _shapes(head) != _shapes(self._head()) or not needed <= self.encoder.inherited:
            raise checkpoint.damaged(folder)
        self.load_state_dict(head, strict=False)

    def _head(self) -> dict[str, Tensor]:
        return {name: w for name, w in self.state_dict().items() if not name.startswith(_ENCODER)}


def starting_encoder(options: AdaptOptions, layers: int | None, on_progress: OnProgress) -> Encoder:
    """The pretrained encoder with its start, if any, or else the earlier model's encoder.

    The `options` come from `methods.resolved`, which names the start.
    """
    if options.start_from is None:
        source = EncoderSource(options.encoder or DEFAULT_ENCODER, layers=layers)
        if (name := options.settings.get("start", NO_START)) != NO_START:
            source = replace(source, layers=start.read(name).encoder.layers, start=name)
        return Encoder.load(source, on_progress)
    encoder = Encoder.load(checkpoint.read_manifest(options.start_from).encoder, on_progress)
    _restore_encoder(encoder, options.start_from)
    return encoder


def _restore_encoder(encoder: Encoder, folder: Path) -> dict[str, Tensor]:
    """Returns the stored weights that are not the encoder's."""
    try:
        stored = load_file(checkpoint.sound_weights(folder))
        names = [name for name in stored if name.startswith(_ENCODER)]
        own = {name.removeprefix(_ENCODER): stored.pop(name) for name in names}
        if encoder.load_state_dict(own, strict=False).unexpected_keys:
            raise checkpoint.damaged(folder)
    except (OSError, RuntimeError, SafetensorError) as error:
        raise checkpoint.damaged(folder) from error
    encoder.inherited = frozenset(own)
    return stored


def _shapes(weights: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in weights.items()}
