"""The usual transformers pipeline, which the benchmarks time ours against.

Run as a script, with a model and a file of lines, it imports nothing of spanseed's.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import transformers


def pipeline(model: str, device: str, aggregation: str = "none") -> Callable[[list[str]], Any]:
    transformers.logging.set_verbosity_error()
    tag = transformers.pipeline(
        "token-classification", model, device=device, aggregation_strategy=aggregation
    )
    return lambda lines: tag(lines, batch_size=16)


if __name__ == "__main__":
    pipeline(sys.argv[1], "cpu")(Path(sys.argv[2]).read_text("utf-8").splitlines())
