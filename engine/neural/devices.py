"""Choosing where a model runs, and how it runs there."""

import re
import subprocess
import warnings
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import DEVICES

# A CPU is quickest while a batch fits its cache, and a GPU once it has enough to keep it busy.
_BATCH_POSITIONS = {"cpu": 1024, "mps": 8192, "cuda": 32_768}
# PyPI's torch has no CUDA on Windows, and on Linux needs driver 580 and compute capability 7.5.
# The build for CUDA 12.6 serves older drivers and cards, but none from capability 10 on.
_REINSTALL = "pip install --force-reinstall torch --index-url https://download.pytorch.org/whl/"


def pick_device(name: str) -> torch.device:
    """A GPU is used only once it has done a small computation. "cpu" touches no GPU at all."""
    if name not in DEVICES:
        raise SpanseedError(f"Unknown device “{name}”; use one of {', '.join(DEVICES)}.")
    if name == "auto":
        name = next((kind for kind in ("cuda", "mps") if _trial(kind) is None), "cpu")
    elif name != "cpu" and _trial(name) is not None:
        absent = f"PyTorch finds no {name} device on this computer; use auto or cpu."
        raise SpanseedError(fault_of(name) or absent)
    return torch.device(name)


def fault_of(kind: str) -> str | None:
    """Why this computer's GPU of that kind cannot be used. None if it can, or there is none."""
    if (cause := _trial(kind)) is None:
        return None
    if kind == "cuda" and (card := _nvidia_card()):
        name, _, capability = card.rpartition(", ")
        build = "cu130" if re.match(r"\d\d", capability) else "cu126"
        return f"The GPU ({name}) is not used: {cause}. To use it, run: {_REINSTALL}{build}"
    if torch.get_device_module(kind).is_available():
        return f"The GPU ({kind}) is not used: {cause}. Try: pip install --upgrade torch"
    return None


@cache
def _trial(kind: str) -> str | None:
    """What stops a matrix product on such a device, if anything."""
    with warnings.catch_warnings(record=True) as warned:  # torch only warns of an old driver
        warnings.simplefilter("always")
        if not torch.get_device_module(kind).is_available():
            return _first_sentence(warned[0].message) if warned else "this PyTorch cannot drive it"
        try:
            ones = torch.ones(8, 8, device=kind)
            (ones @ ones).softmax(dim=1).sum().item()
        except RuntimeError as error:
            return _first_sentence(error)
    return None


def _first_sentence(problem: object) -> str:
    return str(problem).partition("\n")[0].partition(". ")[0].rstrip(".")


def _nvidia_card() -> str:
    """Such as "Tesla P40, 6.1". torch cannot name a card that it cannot drive."""
    command = ["nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader"]
    try:
        return subprocess.check_output(command, text=True, timeout=10).partition("\n")[0]
    except (OSError, subprocess.SubprocessError):
        return ""


def gpu_name(device: torch.device) -> str | None:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "Apple GPU (MPS)" if device.type == "mps" else None


def batch_positions(device: torch.device) -> int:
    return _BATCH_POSITIONS[device.type]


def has_bfloat16(device: torch.device) -> bool:
    """Whether it multiplies bfloat16 in hardware. Emulating that is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """bfloat16 has float32's range, so training needs no loss scaling. Older GPUs stay in full."""
    if device.type == "cuda" and has_bfloat16(device):
        return torch.autocast("cuda", torch.bfloat16)
    return nullcontext()
