"""Training once on a large source corpus, for many adaptations to start from."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from spanseed.benchmarks.results import described, digest
from spanseed.engine import methods
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import AdaptOptions
from spanseed.engine.progress import OnProgress


def source_options(
    target: AdaptOptions, method: str | None, settings: Mapping[str, Any]
) -> AdaptOptions:
    """The target's encoder, and its settings too where they apply, but for its length."""
    method = method or methods.source_method(target.method)
    whole = methods.resolved(target)
    shared = {"layers": whole.settings["layers"]}
    if method == target.method:
        shared |= {name: value for name, value in target.settings.items() if name != "steps"}
    return replace(whole, method=method, settings={**shared, **settings})


def source_model(corpus: Path, options: AdaptOptions, home: Path, on_progress: OnProgress) -> Path:
    """The model's folder under `home`. One that was made in the same way is used again."""
    files = (corpus / "source.conll", corpus / "types.json")
    recipe = json.dumps([described(options), digest(files)], sort_keys=True)
    folder = home / f"{corpus.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    if not (folder / checkpoint.MANIFEST).is_file():
        task = read_task(*files, None, ReadOptions())
        # types.json may also list the types that are kept back for testing.
        used = task.mention_counts()
        task = replace(task, types=[t for t in task.types if t.name in used])
        methods.adapt(task, options, on_progress).save(folder)
    return folder
