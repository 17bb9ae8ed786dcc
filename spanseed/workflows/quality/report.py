"""What the live worker finds out about the labels when the Quality page asks."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from spanseed.engine.evaluation.intervals import Interval, Pairing
from spanseed.engine.evaluation.label_errors import Use
from spanseed.engine.records import Mention, Words
from spanseed.storage import cache
from spanseed.storage.project import Project
from spanseed.workflows.live import training_data

# The page asks again and again. Once it stops, so does the work, which would slow suggestions.
_WANTED_SECONDS = 5


class CurvePoint(NamedTuple):
    sentences: int
    f1: Interval


class LabelledWords(NamedTuple):
    """Some words in a sentence, and a type's name or None."""

    sentence_id: int
    start: int
    end: int
    label: str | None
    text: str

    @classmethod
    def of(cls, sentence_id: int, words: Words, at: Mention | Use) -> "LabelledWords":
        return cls(sentence_id, at.start, at.end, at.label, " ".join(words[at.start : at.end]))


class Dispute(NamedTuple):
    label: LabelledWords | None
    guess: LabelledWords | None

    @classmethod
    def of(cls, sentence_id: int, words: Words, pair: Pairing) -> "Dispute":
        return cls(*(LabelledWords.of(sentence_id, words, m) if m else None for m in pair))


class MapPoint(NamedTuple):
    x: float
    y: float
    text: str
    label: str


@dataclass(frozen=True)
class QualityReport:
    stamp: str  # of the training set
    curve: list[CurvePoint]
    gain: Interval | None  # in F1, from the later half of the labels
    two_ways: list[list[LabelledWords]]
    disputes: list[Dispute]
    map: list[MapPoint]


_SHAPE = TypeAdapter(QualityReport)


def ask_for(project: Project) -> None:
    cache.write_note(project, "report-wanted", time.time())


def is_wanted(project: Project) -> bool:
    return abs(time.time() - float(cache.read_note(project, "report-wanted", 0))) < _WANTED_SECONDS


def latest(project: Project) -> QualityReport | None:
    try:
        return _SHAPE.validate_python(cache.read_note(project, "report"))
    except ValidationError:
        return None


def publish(project: Project, report: QualityReport) -> None:
    cache.write_note(project, "report", _SHAPE.dump_python(report))


def is_current(project: Project, report: QualityReport) -> bool:
    """Whether nothing has been labelled or changed since it was made."""
    with project.reading() as db:
        return report.stamp == training_data.stamp(db)
