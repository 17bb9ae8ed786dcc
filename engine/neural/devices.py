"""Choosing where a model runs, and how it runs there."""

from contextlib import AbstractContextManager, nullcontext

import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.protocols import DEVICES

TOO_SMALL = "The GPU ran out of memory. Close other programs that use it, or choose the CPU."
# A CPU is quickest while a batch fits its cache, and a GPU once it has enough to keep it busy.
_BATCH_POSITIONS = {"cpu": 1024, "mps": 8192, "cuda": 32_768}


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


def gpu_name(device: torch.device) -> str | None:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU (MPS)" if device.type == "mps" else None


def batch_positions(device: torch.device) -> int:
    return _BATCH_POSITIONS[device.type]


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """bfloat16 has float32's range, so training needs no loss scaling. Older GPUs stay in full."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16)
    return nullcontext()


def is_out_of_memory(error: RuntimeError) -> bool:
    return "out of memory" in str(error)  # MPS has no class of error for it
