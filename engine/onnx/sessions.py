"""ONNX Runtime's sessions, and how many run side by side."""

import os
from collections.abc import Sequence
from pathlib import Path

import onnxruntime
import psutil

_MOST_THREADS = 16


def session_of(graph: bytes | Path, without: Sequence[str] = ()) -> onnxruntime.InferenceSession:
    """`without` names the graph optimisers to leave out."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole batches side by side use the cores better
    onnxruntime.disable_telemetry_events()  # in case our caller imported it first
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=list(without)
    )


def thread_count() -> int:
    """OMP_NUM_THREADS is how people, and Ray, hold a model to fewer cores."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(1, int(asked))
    allowed: list[int] = getattr(psutil.Process(), "cpu_affinity", list)()
    return min(len(allowed) or os.cpu_count() or 1, _MOST_THREADS)
