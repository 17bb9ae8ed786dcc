"""Which device is meant, found without importing torch wherever there plainly is no GPU."""

import ctypes
import platform
from contextlib import suppress
from functools import cache
from pathlib import Path

CPU = "CPU"


def describe_device(name: str) -> str:
    if name == "cpu" or (name == "auto" and not _has_gpu_driver()):
        return CPU
    from spanseed.engine.neural import devices

    return devices.gpu_name(devices.pick_device(name)) or CPU


def is_cpu(name: str) -> bool:
    return describe_device(name) == CPU


@cache
def _has_gpu_driver() -> bool:
    """NVIDIA's, AMD's or Apple's."""
    for library in ("libcuda.so.1", "nvcuda.dll"):
        with suppress(OSError):
            return bool(ctypes.CDLL(library))
    return Path("/dev/kfd").exists() or platform.system() == "Darwin"
