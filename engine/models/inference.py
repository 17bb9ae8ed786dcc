"""Running a tagger over a stream of sentences or documents."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, tee

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models import hardware
from spanseed.engine.models.interfaces import Tagger
from spanseed.engine.progress import OnProgress, Progress, ignore_progress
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
        lean = (replace(guess, marginals=None) for guess in self._tagger.predict(new))
        found.update(zip(new, lean, strict=True))
        self._recent.update((words, found[words]) for words in asked)
        while len(self._recent) > _REMEMBERED_SENTENCES:
            self._recent.popitem(last=False)
        return [found[words] for words in asked]


def predict_all(
    tagger: Tagger, device: str, sentences: Iterator[Words]
) -> Iterator[list[Prediction]]:
    return map(Predictor(tagger).predict, chunks(sentences, chunk_size(device)))


def tag_documents(
    tagger: Tagger, documents: Iterable[Document], device: str, min_score: float = 0.0
) -> Iterator[Document]:
    """The same documents with predictions for spans. Only a chunk of them is held at a time."""
    ahead, behind = tee(documents)
    found = predict_all(tagger, device, sentences_of(ahead))
    return with_predictions(behind, found, 0, ignore_progress, min_score)


def sentences_of(documents: Iterable[Document]) -> Iterator[Words]:
    return (document.words_of(s) for document in documents for s in document.sentences)


def chunks(sentences: Iterator[Words], size: int) -> Iterator[list[Words]]:
    return iter(lambda: list(islice(sentences, size)), [])


def check_confidence(min_score: float) -> None:
    if not 0 <= min_score <= 1:
        raise SpanseedError(f"The confidence must be from 0 to 1, not {min_score}.")


def with_predictions(
    documents: Iterable[Document],
    found: Iterable[list[Prediction]],
    total: int,
    on_progress: OnProgress,
    min_score: float,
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
            sentence.with_mentions(
                (m for m in next(in_turn).mentions if (m.score or 0.0) >= min_score),
                Status.PREDICTED,
            )
            for sentence in document.sentences
        ]
        yield replace(document, sentences=tuple(sentences))
