"""Which device is meant, found without importing torch wherever there plainly is no GPU."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from spanseed.engine.errors import SpanseedError

CPU = "CPU"


def describe_device(name: str) -> str:
    if name == "cpu" or (name == "auto" and not _has_gpu_driver()):
        return CPU
    from spanseed.engine.neural import devices

    return devices.gpu_name(devices.pick_device(name)) or CPU


def is_cpu(name: str) -> bool:
    return describe_device(name) == CPU


def unused_gpu(name: str) -> str | None:
    """Where `auto` passes over a GPU: which card it is, why, and what would fix that."""
    if name != "auto" or not _has_gpu_driver() or not is_cpu(name):
        return None
    from spanseed.engine.neural import devices

    return devices.fault_of("cuda") or devices.fault_of("mps")


def is_out_of_memory(error: RuntimeError) -> bool:
    return "out of memory" in str(error)  # MPS has no class of error for it


@contextmanager
def explaining_memory_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise SpanseedError(
                "The GPU ran out of memory. Close other programs that use it, or choose the CPU."
            ) from error
        raise


@cache
def _has_gpu_driver() -> bool:
    """NVIDIA's, AMD's or Apple's."""
    for library in ("libcuda.so.1", "nvcuda.dll"):
        with suppress(OSError):
            return bool(ctypes.CDLL(library))
    return Path("/dev/kfd").exists() or platform.system() == "Darwin"
