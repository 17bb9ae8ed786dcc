"""Token-classification models in Hugging Face's format: our students, and anybody else's."""

from pathlib import Path

from spanseed.engine.classifier.folder import ModelFolder
from spanseed.engine.classifier.tagger import Backend, ClassifierTagger
from spanseed.engine.models import hardware
from spanseed.engine.progress import OnProgress, Progress


def load(
    path: Path, device: str, on_progress: OnProgress, *, full_precision: bool = False
) -> ClassifierTagger:
    """On a CPU, a student of ours runs from its 8-bit ONNX file. Everything else runs in torch."""
    folder = ModelFolder.read(path)
    on_progress(Progress("Loading the language model"))
    backend: Backend
    if not full_precision and hardware.is_cpu(device) and folder.has_current_onnx():
        from spanseed.engine.onnx.classifier import OnnxClassifier

        backend = OnnxClassifier(folder)
    else:
        from spanseed.engine.neural.classifier import TorchClassifier

        backend = TorchClassifier(folder, device)
    return ClassifierTagger(folder, backend)
