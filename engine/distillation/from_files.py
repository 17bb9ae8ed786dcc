"""Distilling with texts and labels that come in files."""

from collections.abc import Iterable
from datetime import date
from heapq import nsmallest
from pathlib import Path
from random import Random

from spanseed.engine import classifier, model_card
from spanseed.engine.classifier.folder import CARD, check_writable
from spanseed.engine.distillation import distilling
from spanseed.engine.distillation.distilling import Teacher
from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.intervals import Comparison
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.task_files import read_task
from spanseed.engine.io.atomic import staged
from spanseed.engine.models.inference import sentences_of
from spanseed.engine.models.interfaces import AdaptOptions, Tagger, Task
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import Document, Words

__all__ = ["Teacher", "distil"]


def distil(
    teacher: Teacher,
    texts: Iterable[Document],
    out: Path,
    *,
    labelled: Path | None,
    check: Path | None,
    reading: ReadOptions,
    options: AdaptOptions,
    on_progress: OnProgress,
) -> None:
    """Of very many sentences, a random sample is used."""
    check_writable(out)
    types = teacher.tagger.types
    examples, check_set = (
        read_task(path, types, None, reading).examples if path else [] for path in (labelled, check)
    )
    held_out = {_key(example.words) for example in check_set}
    examples = [example for example in examples if _key(example.words) not in held_out]
    known, rng = held_out | {_key(example.words) for example in examples}, Random(options.seed)
    others = (words for words in sentences_of(texts) if _key(words) not in known)
    sample = nsmallest(distilling.sentences_wanted(options.device), others, lambda _: rng.random())
    if not sample and not examples:
        raise SpanseedError("Every sentence is a check sentence, so none is left to learn from.")

    def tried(tagger: Tagger) -> Comparison:
        guesses = tagger.predict([example.words for example in check_set])
        return Comparison(check_set, [guess.mentions for guess in guesses])

    with staged(out.resolve()) as draft:
        distilling.distil(teacher, Task(types, examples, sample), draft, options, on_progress)
        student = classifier.load(draft, options.device, on_progress)
        evidence = model_card.Evidence(
            made=date.today(), check_set=tried(student), teacher=tried(teacher.tagger)
        )
        (draft / CARD).write_text(model_card.text_of(draft, evidence), "utf-8")


def _key(words: Words) -> str:
    """The same for copies of a sentence, however each is cut into words."""
    return "".join(words).casefold()
