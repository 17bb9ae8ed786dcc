"""Template-free prompting (TFP), with prototypes that start from the labelled sentences.

Equation numbers in this package are the paper's. docs/method.md says where we depart from it.
torch is imported only on demand, since `fast` does without it.
"""

from pathlib import Path

from spanseed.engine.methods.tfp.settings import Settings
from spanseed.engine.models.interfaces import AdaptOptions, Tagger, Task
from spanseed.engine.progress import OnProgress

__all__ = ["Settings", "adapt", "load"]


def adapt(task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger:
    from spanseed.engine.methods.tfp import adapting

    return adapting.adapt(task, options, on_progress)


def load(folder: Path, device: str, on_progress: OnProgress) -> Tagger:
    from spanseed.engine.methods.tfp import tagger

    return tagger.load(folder, device, on_progress)
