"""Writing a student as a Hugging Face folder, with ONNX files from the standard tools."""

import logging
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch

from spanseed.engine.classifier.folder import CONFIG, ONNX, QUANTISED_ONNX, WEIGHTS
from spanseed.engine.distillation import casing
from spanseed.engine.distillation.student import Student
from spanseed.engine.errors import SpanseedError
from spanseed.engine.neural.pretrained import first_line

_INPUTS = ("input_ids", "attention_mask")


def write(student: Student, folder: Path) -> None:
    """The weights are stored in half precision, and load in full."""
    model = student.model.half().float()  # so that the ONNX file has the same values
    (folder / ONNX).parent.mkdir(parents=True)
    with _quietly():
        _export(student, folder / ONNX)
        _quantise(folder / ONNX, folder / QUANTISED_ONNX)
    casing.merge(model)
    model.half().save_pretrained(folder)
    model.config.dtype = torch.float32
    model.config.save_pretrained(folder)
    student.tokenizer.save_pretrained(folder)
    shutil.copymode(folder / CONFIG, folder / WEIGHTS)  # safetensors lets only its owner read


def _export(student: Student, path: Path) -> None:
    example = student.tokenizer(["a", "a b c"], padding=True, return_tensors="pt")
    try:
        program = torch.onnx.export(
            student.model,
            kwargs={name: example[name] for name in _INPUTS},
            output_names=["logits"],
            dynamic_shapes={name: {0: "batch", 1: "sequence"} for name in _INPUTS},
            opset_version=20,
            verbose=False,
        )
    except torch.onnx.OnnxExporterError as error:
        raise SpanseedError(f"This encoder cannot be exported: {first_line(error)}") from error
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with this computer's paths
    program.model.graph.metadata_props.clear()
    program.save(path)


def _quantise(source: Path, target: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(source)
    del model.graph.value_info[:]  # the quantiser infers shapes anew, and stops at a difference
    # Before VNNI, x86 adds pairs of products in 16 bits, which a full range would overflow.
    quantize_dynamic(model, target, per_channel=True, reduce_range=True)


@contextmanager
def _quietly() -> Iterator[None]:
    """Both tools give advice that is meant for developers."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
