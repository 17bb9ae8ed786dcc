"""A faultless person at work in a real project, with a corpus's labels as her own."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from spanseed.engine.evaluation.intervals import Pairing, paired
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.io.files import File
from spanseed.engine.records import Example, Status
from spanseed.storage import types
from spanseed.storage.project import Project
from spanseed.storage.queues import Queue
from spanseed.storage.sentences import Origin, Rejection, StoredSentence
from spanseed.workflows import live
from spanseed.workflows.annotation import editor
from spanseed.workflows.team.actor import Actor
from spanseed.workflows.transfer import importing
from spanseed.workflows.transfer.uploads import Upload

_AUTHOR = "simulation"


def labelled(corpus: Path, name: str) -> Sequence[Example]:
    return read_task(corpus / f"{name}.conll", corpus / "types.json", None, ReadOptions()).examples


@dataclass(frozen=True)
class Person:
    project: Project
    truths: dict[tuple[str, ...], Example]
    names: dict[int, str]

    def next_sentence(self, queue: Queue, shown: Sequence[int]) -> StoredSentence | None:
        last = shown[-1] if shown else None
        cards = editor.next_cards(self.project, queue, last, shown, live.UPCOMING)
        return cards[0].shown(queue) if cards else None

    def review(self, sentence: StoredSentence) -> list[Pairing]:
        """Correct the suggestions and accept. Returns each beside the label that it should be."""
        truth, ids = self.truths[sentence.word_texts], {v: k for k, v in self.names.items()}
        pairs = paired(truth, sentence.mentions(sentence.suggestions, self.names))
        wrong = sentence.spans((p.guess for p in pairs if p.guess and not p.right), ids)
        decision = editor.Decision(
            uuid.uuid4().hex,
            sentence.id,
            sentence.spans(truth.mentions, ids),
            Status.CONFIRMED,
            Origin.ACCEPTED,
            rejections=[Rejection(*span[:3]) for span in wrong],
        )
        editor.save(self.project, [decision], Actor(_AUTHOR))
        return pairs


@contextmanager
def person_at_work(corpus: Path, support: str | None, seed: int) -> Iterator[Person]:
    """Her project has the corpus's types, its pool shuffled, and the support set as confirmed."""
    pool = read_task(corpus / "pool.conll", corpus / "types.json", None, ReadOptions())
    shuffled = Random(seed).sample(list(pool.examples), len(pool.examples))
    text = "\n".join("".join(f"{word}\tO\n" for word in example.words) for example in shuffled)
    uploads = [Upload(File.of("pool.conll", text.encode()), label_use="ignore")]
    if support:
        uploads.append(Upload(File.at(corpus / "support" / f"{support}.conll")))
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder), corpus.name)
        with project.writing() as db:
            names = {types.add(db, t.name, t.description): t.name for t in pool.types}
        importing.import_uploads(project, uploads, author=_AUTHOR)
        yield Person(project, {example.words: example for example in pool.examples}, names)
