"""Training once on a large source corpus, for many adaptations to start from."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from spanseed.benchmarks.results import described
from spanseed.engine import checkpoint, methods
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.protocols import AdaptOptions, OnProgress
from spanseed.engine.tasks import read_task


def source_model(corpus: Path, options: AdaptOptions, home: Path, on_progress: OnProgress) -> Path:
    """The model's folder under `home`. One that was made in the same way is used again."""
    recipe = json.dumps(described(options), sort_keys=True)
    folder = home / f"{corpus.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    if not (folder / checkpoint.MANIFEST).is_file():
        task = read_task(corpus / "source.conll", corpus / "types.json", None, ReadOptions())
        # types.json may also list the types that are kept back for testing.
        used = task.mention_counts()
        task = replace(task, types=[t for t in task.types if t.name in used])
        methods.adapt(task, options, on_progress).save(folder)
    return folder
