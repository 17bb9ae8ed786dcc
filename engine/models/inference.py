"""Running a tagger over a stream of sentences or documents."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path

from spanseed.engine import formats
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.models import hardware
from spanseed.engine.models.interfaces import Tagger
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Document, Prediction, Status, Words

# Enough to sort well by length, and few enough to keep memory flat and progress moving.
_CPU_CHUNK, _GPU_CHUNK = 512, 4096
_REMEMBERED_SENTENCES = 10_000


def chunk_size(device: str) -> int:
    return _CPU_CHUNK if hardware.is_cpu(device) else _GPU_CHUNK


class Predictor:
    """Reads a sentence once however often it comes, as headings and standard clauses do."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._recent: OrderedDict[tuple[str, ...], Prediction] = OrderedDict()

    def predict(self, sentences: Iterable[Words]) -> list[Prediction]:
        asked = list(map(tuple, sentences))
        found = {words: self._recent.pop(words) for words in set(asked) & self._recent.keys()}
        new = [words for words in dict.fromkeys(asked) if words not in found]
        found.update(zip(new, self._tagger.predict(new), strict=True))
        self._recent.update((words, found[words]) for words in asked)
        while len(self._recent) > _REMEMBERED_SENTENCES:
            self._recent.popitem(last=False)
        return [found[words] for words in asked]


def count_sentences(source: Path, options: ReadOptions) -> int:
    """Counting first also finds a faulty line now, and not after an hour of tagging."""
    return sum(len(document.sentences) for document in formats.read(source, options))


def tag_documents(
    tagger: Tagger, documents: Iterable[Document], device: str, total: int, on_progress: OnProgress
) -> Iterator[Document]:
    """The same documents with predictions for spans. `total` counts their sentences."""
    ahead, behind = tee(documents)
    found = map(Predictor(tagger).predict, chunks(ahead, chunk_size(device)))
    return with_predictions(behind, found, total, on_progress)


def chunks(documents: Iterable[Document], size: int) -> Iterator[list[Words]]:
    words = (document.words_of(s) for document in documents for s in document.sentences)
    return iter(lambda: list(islice(words, size)), [])


def with_predictions(
    documents: Iterable[Document],
    found: Iterable[list[Prediction]],
    total: int,
    on_progress: OnProgress,
) -> Iterator[Document]:
    """`found` has a prediction for each of the documents' sentences, chunk by chunk."""

    def reported() -> Iterator[Prediction]:
        on_progress(Progress("Tagging", done := 0, total))
        for chunk in found:
            on_progress(Progress("Tagging", done := done + len(chunk), total))
            yield from chunk

    in_turn = reported()
    for document in documents:
        sentences = [
            sentence.with_mentions(next(in_turn).mentions, Status.PREDICTED)
            for sentence in document.sentences
        ]
        yield replace(document, sentences=tuple(sentences))
