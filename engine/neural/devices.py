"""Choosing where a model runs."""

import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.protocols import DEVICES


def pick_device(name: str) -> torch.device:
    if name not in DEVICES:
        raise SpanseedError(f"Unknown device “{name}”; use one of {', '.join(DEVICES)}.")
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(kind for kind, found in present.items() if found)
    if not present[name]:
        raise SpanseedError(f"PyTorch finds no {name} device on this computer; use auto or cpu.")
    return torch.device(name)


def describe_device(name: str) -> str:
    device = pick_device(name)
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU (MPS)" if device.type == "mps" else "CPU"
