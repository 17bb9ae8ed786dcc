"""Working on labelled files: scoring, comparing people, and linking to concepts."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Unpack

from spanseed.api.files import StrPath
from spanseed.api.reading import Reading, read_options
from spanseed.engine import formats
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.evaluation import metrics
from spanseed.engine.evaluation.agreement import Agreement, agreement
from spanseed.engine.evaluation.alignment import doubles_of
from spanseed.engine.formats import vocabulary
from spanseed.engine.formats.writing import format_for
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking.documents import linked
from spanseed.engine.linking.meaning import encoder_if_any
from spanseed.progress_bars import progress_bars


def evaluate(gold: StrPath, predicted: StrPath, **reading: Unpack[Reading]) -> dict[str, Any]:
    """Strict scores: `precision`, `recall`, `f1` and `support`, and the same under `types`.

    `gold` and `predicted` are files with the same text. Only the sentences that a person confirmed
    in `gold` are scored. Nested labels count. The reading options are those of `convert`.
    """
    options = read_options(reading, nested=True)
    truths, guesses = (formats.read(Path(path), options) for path in (gold, predicted))
    notes = Notes()
    try:
        report = metrics.score(truths, guesses, notes)
    except InputError:
        raise
    except SpanseedError as error:
        raise InputError(f"{gold} and {predicted}", None, str(error)) from None
    notes.warn()
    return asdict(report.overall) | {"types": asdict(report)["types"]}


def agree(*files: StrPath, **reading: Unpack[Reading]) -> dict[str, Any]:
    """How far two or more people's files agree, on the sentences that both of a pair finished.

    Returns the mean pairwise entity `f1` with its 95% `interval`, word-level `kappa`, the number of
    `sentences`, each type's `f1` under `types`, and all that for each of the `pairs`. The reading
    options are those of `convert`.
    """
    if len(files) < 2:
        raise SpanseedError("Agreement takes two files or more, one from each person.")
    options, notes, names = read_options(reading, nested=True), Notes(), list(map(str, files))
    names = [f"{name} ({n})" if name in names[: n - 1] else name for n, name in enumerate(names, 1)]
    read: Iterable[Any] = (formats.read(Path(file), options, notes) for file in files)
    if not (doubles := doubles_of(list(zip(names, read, strict=True)), notes)):
        raise SpanseedError(
            "No sentence was finished in two of these files, so none can be compared."
        )
    notes.warn()
    pairs = [
        {"files": list(pair)} | _figures(agreement([d for d in doubles if d.people == pair]))
        for pair in dict.fromkeys(double.people for double in doubles)
    ]
    return _figures(agreement(doubles)) | {"pairs": pairs}


def link(
    source: StrPath,
    terms: StrPath,
    out: StrPath,
    *,
    format: str | None = None,
    progress: bool = True,
    **reading: Unpack[Reading],
) -> None:
    """Write `source` to `out`, with a `concept` on each span that the vocabulary has one for.

    Args:
        source: A labelled or tagged file. Its nested spans are kept.
        terms: A table with the columns term, type and id, or an OBO file.
        out: The file to write.
        format, reading: As for `convert`.
        progress: As for `load`.
    """
    if not format_for(Path(out), format).holds_concepts:
        raise InputError(str(out), None, "this format cannot hold concepts; write JSONL")
    Path(source).stat()
    synonyms = vocabulary.read(File.at(Path(terms)), notes := Notes())
    documents = formats.read(Path(source), read_options(reading, nested=True), notes)
    with progress_bars(progress) as on_progress:
        encoder = encoder_if_any(on_progress, notes)
    formats.write(linked(documents, synonyms, encoder, notes), Path(out), format, notes)
    notes.warn()


def _figures(found: Agreement) -> dict[str, Any]:
    return {
        "f1": found.f1 and found.f1.value,
        "interval": found.f1 and [found.f1.low, found.f1.high],
        "kappa": found.kappa,
        "sentences": found.sentences,
        "types": {name: {"f1": f1} for name, f1 in found.types.items()},
    }
