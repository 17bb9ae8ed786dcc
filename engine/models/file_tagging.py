"""Tagging a whole file, in a way that can be resumed after an interruption."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from spanseed.engine import formats
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.writing import UNCONFIRMED
from spanseed.engine.io.spool import Spool
from spanseed.engine.io.warnings import Notes
from spanseed.engine.models.inference import sentences_of, with_predictions
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import Document, Mention, Prediction, Words

# Gives the predictions for a stream of sentences, in order and chunk by chunk.
PredictAll = Callable[[Iterator[Words]], Iterable[list[Prediction]]]


@dataclass(frozen=True)
class Corpus:
    spool: Spool
    document_count: int
    sentence_count: int
    digest: str  # of its texts, and of how they are cut

    def documents(self) -> Iterator[Document]:
        return self.spool.documents(0, self.document_count)


@contextmanager
def read_whole(source: Path, options: ReadOptions) -> Iterator[Corpus]:
    """Reading first finds a faulty line now, and not after an hour of tagging."""
    with Spool() as spool:
        digest, documents, sentences = hashlib.sha256(), 0, 0
        for document in formats.read(source, options):
            spool.add(document)
            digest.update(
                ascii((document.text, [len(s.words) for s in document.sentences])).encode()
            )
            documents, sentences = documents + 1, sentences + len(document.sentences)
        yield Corpus(spool, documents, sentences, digest.hexdigest())


def write_tagged(
    corpus: Corpus,
    predict: PredictAll,
    out: Path,
    *,
    format: str | None,
    min_score: float,
    model_stamp: str | None,
    on_progress: OnProgress,
) -> None:
    """With a `model_stamp`, predictions are kept in a journal beside `out` until that is whole.

    A later run of the same model on the same text goes on from there.
    """
    journal = _Journal(out.with_name(f"{out.name}.resume"), f"{model_stamp} {corpus.digest}")

    def found() -> Iterator[list[Prediction]]:
        done = 0
        for chunk in journal.read() if model_stamp else ():
            done += len(chunk)
            yield chunk
        if done < corpus.sentence_count:
            for chunk in predict(islice(sentences_of(corpus.documents()), done, None)):
                if model_stamp:
                    journal.add(chunk)
                yield chunk

    documents = corpus.documents()
    tagged = with_predictions(documents, found(), corpus.sentence_count, on_progress, min_score)
    formats.write(tagged, out, format, notes := Notes())
    journal.path.unlink(missing_ok=True)
    del notes.counts[UNCONFIRMED]  # of course: they are a model's
    notes.warn()


class _Journal:
    """A line with its key, then a line for each chunk. It holds offsets, and no text."""

    def __init__(self, path: Path, key: str) -> None:
        self.path, self._header = path, f"{key}\n".encode()
        self._sound_bytes = 0

    def read(self) -> Iterator[list[Prediction]]:
        """Up to the first line that a kill or a power cut spoiled."""
        try:
            with self.path.open("rb") as stream:
                if stream.readline(len(self._header)) != self._header:
                    return
                while (line := stream.readline()).endswith(b"\n"):
                    chunk = [
                        Prediction(tuple(Mention(*fields) for fields in mentions), 1.0, 0.0)
                        for mentions in json.loads(line)
                    ]
                    self._sound_bytes = stream.tell()
                    yield chunk
        except (FileNotFoundError, ValueError):
            return

    def add(self, chunk: list[Prediction]) -> None:
        rows = [[(m.start, m.end, m.label, m.score) for m in one.mentions] for one in chunk]
        with self.path.open("ab") as stream:
            stream.truncate(self._sound_bytes)
            line = (b"" if self._sound_bytes else self._header) + f"{json.dumps(rows)}\n".encode()
            self._sound_bytes += stream.write(line)
