"""The README that goes with a model: what it finds, how it was made, and how good it is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from spanseed.engine import saved_models, start
from spanseed.engine.classifier.folder import ONNX, QUANTISED_ONNX, ModelFolder
from spanseed.engine.evaluation.intervals import Comparison, Figures, Interval
from spanseed.engine.models.checkpoint import read_manifest
from spanseed.engine.records import EntityType
from spanseed.engine.text.markdown import plain
from spanseed.version import VERSION

# As their own cards at Hugging Face state them.
_LICENCES = {
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
    "sentence-transformers/all-MiniLM-L12-v2": "Apache-2.0",
    "sentence-transformers/all-mpnet-base-v2": "Apache-2.0",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Apache-2.0",
    "google-bert/bert-base-cased": "Apache-2.0",
    "google-bert/bert-base-uncased": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/xlm-roberta-base": "MIT",
}
_STUDENT_USE = f"""```python
from transformers import pipeline

tag = pipeline("token-classification", "FOLDER", aggregation_strategy="first")
tag("A sentence or a paragraph.")
```

It needs no remote code. `{ONNX}` is the same model, and `{QUANTISED_ONNX}` is it in 8 bits.
Both take `input_ids` and `attention_mask`. spanseed is quicker, and takes texts of any length:
"""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What is known of a model beyond its own files."""

    made: date
    check_set: Comparison | None = None  # this very model's predictions beside a person's labels
    teacher: Comparison | None = None  # its teacher's, on the same sentences
    min_score: float = 0.0


def text_of(folder: Path, evidence: Evidence) -> str:
    return "\n".join(_lines(folder, evidence))


def lineage(folder: Path) -> str:
    """What a model was built on, with the licences. It names no path on this computer."""
    if saved_models.is_classifier(folder):
        student = ModelFolder.read(folder).student
        return f"a student of {student.teacher}" if student else "an existing token classifier"
    manifest = read_manifest(folder)
    text = f"the encoder {_licensed(manifest.encoder.name)}, adapted by `{manifest.method}`"
    if manifest.encoder.start == start.SHIPPED:
        text += f" from spanseed’s start {start.SHIPPED} (CC-BY-SA-4.0)"
    return text


def public_name(encoder: str) -> str:
    return Path(encoder).name if Path(encoder).is_dir() else encoder


def _lines(folder: Path, evidence: Evidence) -> Iterator[str]:
    model = ModelFolder.read(folder) if saved_models.is_classifier(folder) else None
    types, student = model.types if model else read_manifest(folder).types, model and model.student
    if student:
        yield "---\nlibrary_name: transformers\npipeline_tag: token-classification"
        yield f"base_model: {json.dumps(student.encoder)}\ntags: [ner, onnx, spanseed]\n---\n"
    yield f"# A named entity model\n\nMade on {evidence.made} with spanseed {VERSION}.\n"
    yield "| Type | Description |\n|---|---|"
    yield from (f"| {plain(one.name)} | {plain(one.description)} |" for one in types)
    yield "\n## Use\n"
    if student:
        yield _STUDENT_USE
    threshold = f" --min-confidence {evidence.min_score:g}" if evidence.min_score > 0 else ""
    yield f"```sh\nspanseed tag FOLDER texts.csv --out tagged.jsonl{threshold}\n```\n"
    yield "## How good it is\n"
    yield from _figures(types, evidence)
    yield "\n## How it was made, and licences\n"
    if student:
        yield (
            f"It is built on the lowest {student.layers} layers of {_licensed(student.encoder)}, "
            f"and distilled from a teacher’s probabilities on {student.sentences:,} sentences "
            f"and from {student.labelled:,} labelled ones. None of that text is in this folder. "
            f"The teacher was {student.teacher}; none of its weights are here."
        )
    else:
        yield f"It is {lineage(folder)}."
    if not model:
        yield "The encoder is fetched on first use. The model may hold labelled phrases."
    yield "\nWhoever made this model sets its licence, within the terms of what it is built on.\n"


def _figures(types: tuple[EntityType, ...], evidence: Evidence) -> Iterator[str]:
    checked = evidence.check_set
    if checked is None or not (overall := checked.figures()):
        yield "It has not been measured: there were no check sentences, or too few."
        yield f"The threshold is {evidence.min_score:g}."
        return
    yield f"On {len(checked):,} check sentences that no model was trained on, with 95% intervals."
    yield f"The threshold is {evidence.min_score:g}; a row applies it only where it says so.\n"
    rows: dict[str, Figures | None] = {"All types": overall}
    if evidence.min_score:
        rows["All types, at the threshold"] = checked.figures(None, evidence.min_score)
    if evidence.teacher:
        rows["Its teacher"] = evidence.teacher.figures()
    yield "| | Precision | Recall | F1 |\n|---|---|---|---|"
    by_type = [(plain(one.name), checked.figures(one.name)) for one in types]
    for name, own in [*rows.items(), *by_type]:
        cells = (own.precision, own.recall, own.f1) if own else (None, None, None)
        yield f"| {name} | {' | '.join(map(_percentages, cells))} |"


def _percentages(interval: Interval | None) -> str:
    return "{:.1%} ({:.0%} to {:.0%})".format(*interval) if interval else "too few"


def _licensed(encoder: str) -> str:
    return f"{plain(public_name(encoder))} ({_LICENCES.get(encoder, 'see its own licence')})"
