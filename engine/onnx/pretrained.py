"""A pretrained encoder's files, read without transformers, which takes seconds to import."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open

from spanseed.engine import start
from spanseed.engine.models.checkpoint import EncoderSource, fingerprint_of
from spanseed.engine.models.hub import locate
from spanseed.engine.models.windows import Floats
from spanseed.engine.onnx.graph import Parts
from spanseed.engine.onnx.vocabulary import Vocabulary
from spanseed.engine.progress import OnProgress


class Family(NamedTuple):
    parts: Parts
    first_position: int


def _attention(*names: str) -> Parts:
    return Parts(*(f"attention.{name}" for name in names))


_BERT = _attention("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_FAMILIES = {
    "bert": Family(_BERT, 0),
    "roberta": Family(_BERT, 2),
    "xlm-roberta": Family(_BERT, 2),
    "mpnet": Family(_attention("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"), 2),
}
_WEIGHT = re.compile(r"(?:\w+\.)?((?:embeddings|encoder)\.(?:layer\.(\d+)\.)?.*)\.(\w+)")
_KINDS = {"weight": "weight", "gamma": "weight", "bias": "bias", "beta": "bias"}


@dataclass(frozen=True)
class Pretrained:
    config: dict[str, Any]
    family: Family
    layers: int
    weights: dict[str, Floats]  # under the names that torch gives them
    vocabulary: Vocabulary
    shape_embeddings: Floats | None  # a start's


def read(source: EncoderSource, on_progress: OnProgress) -> Pretrained | None:
    """None for another kind of encoder, or of files, which is then for torch to load or refuse."""
    folder, _ = locate(source.name, source.revision, on_progress)
    layers = source.layers or 0
    try:
        config = json.loads((folder / "config.json").read_bytes())
        family = _FAMILIES[config["model_type"]]
        weights = _weights(folder / "model.safetensors", layers)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError):
        return None
    usual = config.get("hidden_act") == "gelu" and not config.get("is_decoder")
    if not usual or source.fingerprint not in (None, fingerprint_of(weights)):
        return None
    # BERTweet's tokenizer.json, for one, is not what transformers reads its words with.
    if not (file := folder / "tokenizer.json").is_file() or (folder / "bpe.codes").exists():
        return None
    needed = start.needed_by(source)
    for name, update in needed.updates() if needed else ():
        weights[name] = weights[name] + update
    by_shape = needed.weights["shape_embeddings"] if needed else None
    return Pretrained(config, family, layers, weights, Vocabulary(file), by_shape)


def _weights(file: Path, layers: int) -> dict[str, Floats]:
    with safe_open(file, "numpy") as stored:
        names = filter(None, map(_WEIGHT.fullmatch, stored.keys()))
        return {
            f"{name[1]}.{_KINDS[name[3]]}": np.asarray(stored.get_tensor(name[0]), np.float32)
            for name in names
            if name[3] in _KINDS and int(name[2] or 0) < layers
        }
