"""Tagging a file on Ray Data.

Workers get the model and the words, and return predictions. The documents stay here, so they keep
their ids and their order, and the cluster needs no shared disk.
"""

import json
import logging
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spanseed.cluster.connecting import connected
from spanseed.engine import saved_models
from spanseed.engine.classifier.folder import ONNX
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.models import checkpoint, file_tagging, inference
from spanseed.engine.progress import OnProgress, Progress, ignore_progress
from spanseed.engine.records import Prediction, Words

_CPU_SHARD, _GPU_SHARD = 256, 4096  # sentences


def tag_file(
    model: Path,
    source: Path,
    out: Path,
    *,
    address: str,
    workers: int | None,
    device: str,
    full_precision: bool,
    format: str | None,
    min_score: float,
    options: ReadOptions,
    on_progress: OnProgress,
) -> None:
    model = saved_models.find(model, on_progress)
    if not saved_models.is_classifier(model):
        checkpoint.sound_weights(model)

    def predict(sentences: Iterator[Words]) -> Iterator[list[Prediction]]:
        size = _GPU_SHARD if on_gpu else _CPU_SHARD
        count = _save(inference.chunks(sentences, size), Path(shards))
        return _predictions(model, Path(shards), count, pool_size, on_gpu, full_precision)

    with file_tagging.read_whole(source, options) as corpus:
        on_progress(Progress("Starting Ray"))
        with TemporaryDirectory() as shards, connected(address):
            on_gpu, pool_size = _resources(device, workers)
            file_tagging.write_tagged(
                corpus,
                predict,
                out,
                format=format,
                min_score=min_score,
                model_stamp=saved_models.stamp(model, full_precision=full_precision),
                on_progress=on_progress,
            )


class _Worker:
    """Ray makes one of these in each worker, so each loads the model once."""

    def __init__(self, model: list[Any], device: str, full_precision: bool) -> None:
        """The model's reference comes in a list, which Ray passes on as it is."""
        import ray

        with TemporaryDirectory() as folder:
            for name, data in ray.get(model[0]).items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_bytes(data)
            tagger = saved_models.load(
                Path(folder), device, ignore_progress, full_precision=full_precision
            )
        self._predictor = inference.Predictor(tagger)

    def __call__(self, shard: dict[str, Any]) -> dict[str, Any]:
        number, sentences = json.loads(shard["bytes"])
        return {"number": number, "found": pickle.dumps(self._predictor.predict(sentences))}


def _resources(device: str, workers: int | None) -> tuple[bool, int]:
    """Whether each worker gets a GPU instead of a core, and how many workers there are."""
    import ray

    offered = ray.cluster_resources()
    on_gpu = device != "cpu" and offered.get("GPU", 0) >= 1
    if device == "mps" or (device == "cuda" and not on_gpu):
        raise SpanseedError(f"Ray finds no {device} device; use auto or cpu.")
    most = int(offered.get("GPU" if on_gpu else "CPU", 0))
    if (workers or 1) > most:
        raise SpanseedError(f"Ray has room for {most} workers, not {workers or 1}.")
    return on_gpu, workers or most


def _save(chunks: Iterable[list[Words]], folder: Path) -> int:
    number = 0
    for number, sentences in enumerate(chunks, start=1):
        (folder / f"{number:09}.json").write_text(json.dumps([number, sentences]))
    return number


def _predictions(
    model: Path, shards: Path, count: int, workers: int, on_gpu: bool, full_precision: bool
) -> Iterator[list[Prediction]]:
    import ray
    from ray.data import ActorPoolStrategy, read_binary_files

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    files = {
        name: (model / name).read_bytes() for name in checkpoint.files_in(model) if name != ONNX
    }
    # Reading claims no core, as the workers may have them all. So only `concurrency` keeps Ray
    # from starting a process for each shard.
    read = read_binary_files(
        f"local://{shards}", override_num_blocks=count, num_cpus=0, concurrency=1
    )
    results = read.map(
        _Worker,
        fn_constructor_args=([ray.put(files)], "cuda" if on_gpu else "cpu", full_precision),
        compute=ActorPoolStrategy(size=min(workers, count)),
        num_cpus=1,
        num_gpus=int(on_gpu),
    )
    early: dict[int, bytes] = {}
    due = 1
    try:
        for batch in results.iter_batches(batch_size=None):
            early.update(zip(batch["number"], batch["found"], strict=True))
            while due in early:
                yield pickle.loads(early.pop(due))
                due += 1
    except ray.exceptions.RayError as error:
        raise SpanseedError(
            f"A Ray worker failed: {str(error).strip().splitlines()[-1]}"
        ) from error
