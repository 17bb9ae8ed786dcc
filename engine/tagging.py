"""Running a tagger over a stream of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spanseed.engine.protocols import OnProgress, Progress, Tagger
from spanseed.engine.records import Document, Status

# Enough to sort well by length, and few enough to keep memory flat and progress moving.
_CHUNK_SENTENCES = 256


def tag_documents(
    tagger: Tagger, documents: Iterable[Document], total: int, on_progress: OnProgress
) -> Iterator[Document]:
    """The same documents with predictions for spans. `total` counts their sentences."""
    done = 0
    for group in _groups(documents):
        words = [document.words_of(s) for document in group for s in document.sentences]
        predictions = []
        for start in range(0, len(words), _CHUNK_SENTENCES):
            on_progress(Progress("Tagging", done + start, total))
            predictions += tagger.predict(words[start : start + _CHUNK_SENTENCES])
        done += len(words)
        in_turn = iter(predictions)
        for document in group:
            sentences = (
                sentence.with_mentions(next(in_turn).mentions, Status.PREDICTED)
                for sentence in document.sentences
            )
            yield replace(document, sentences=tuple(sentences))
    on_progress(Progress("Tagging", done, total))


def _groups(documents: Iterable[Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += len(document.sentences)
        if size >= _CHUNK_SENTENCES:
            yield group
            group, size = [], 0
    yield group
