"""Counting all of a project's mentions. In a large project that takes seconds, so it is kept."""

import threading
import time
from array import array
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from spanseed.engine.io.background import in_background
from spanseed.storage import documents, mentions, sentences, settings, vocabulary
from spanseed.storage.project import Database, Project
from spanseed.workflows.concepts.resolving import Spelling, suggestion

_KEPT_PROJECTS = 2
_FRESH_SECONDS = 30.0
_QUICK_SENTENCES, _QUICK_SECONDS = 5000, 30.0


@dataclass(frozen=True)
class Census:
    mentions_stamp: str
    vocabulary_stamp: object
    spellings: list[Spelling]
    suggested: list[int | None]  # each spelling's concept
    unlinked: list[int]  # the spellings that the linker has yet to see, the commonest first
    made_at: float
    rows: pd.DataFrame  # one for each mention: document, spelling, confirmed, score

    @classmethod
    def of(cls, project: Project, earlier: Self | None = None) -> Self:
        with project.reading() as db:
            stamp = _mentions_stamp(db)
            found = (
                earlier if earlier and earlier.mentions_stamp == stamp else cls._counted(db, stamp)
            )
            return found._linked(db)

    @classmethod
    def _counted(cls, db: Database, stamp: str) -> Self:
        definitions, numbers = documents.abbreviations(db), dict[Spelling, int]()
        plain: dict[tuple[int, str], int] = {}  # most mentions need no more than this look-up
        owners, spellings, confirmed, scores = array("i"), array("i"), array("b"), array("f")
        for document_id, type_id, text, is_confirmed, score in mentions.all_mentions(db):
            own = definitions.get(document_id)
            if own and any(short in text for short in own):
                number = numbers.setdefault(Spelling.of(type_id, text, own), len(numbers))
            elif (number := plain.get((type_id, text), -1)) < 0:
                number = numbers.setdefault(Spelling.of(type_id, text, {}), len(numbers))
                plain[type_id, text] = number
            owners.append(document_id)
            spellings.append(number)
            confirmed.append(is_confirmed)
            scores.append(score)
        columns = {
            "document": owners,
            "spelling": spellings,
            "confirmed": confirmed,
            "score": scores,
        }
        rows = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
        return cls(stamp, None, list(numbers), [], [], time.monotonic(), rows)

    def _linked(self, db: Database) -> Self:
        if (stamp := vocabulary.stamp(db)) == self.vocabulary_stamp:
            return self
        has_terms = vocabulary.size(db)
        found = [suggestion(db, one) if has_terms else (None, True) for one in self.spellings]
        by_count = np.argsort(
            -np.bincount(self.rows["spelling"], minlength=len(found)), stable=True
        )
        return replace(
            self,
            vocabulary_stamp=stamp,
            suggested=[concept for concept, _ in found],
            unlinked=[number for number in by_count.tolist() if not found[number][1]],
        )


_lock = threading.Lock()
_kept: dict[Path, Census] = {}
_counting: dict[Path, Future[Census]] = {}


def latest(project: Project) -> tuple[Census | None, bool]:
    """The newest count, and whether it is up to date. If not, another is on its way.

    A small project is counted while the caller waits.
    """
    with project.reading() as db:
        stamps = _mentions_stamp(db), vocabulary.stamp(db)
        is_small = sentences.tally(db).sentences < _QUICK_SENTENCES
    kept = _collected(project)
    if kept and kept.vocabulary_stamp == stamps[1]:
        # A model at work changes the mentions all the time, and the table must hold still.
        is_recent = not is_small and time.monotonic() < kept.made_at + _FRESH_SECONDS
        if is_recent or kept.mentions_stamp == stamps[0]:
            return kept, True
    with _lock:
        if project.folder not in _counting:
            _counting[project.folder] = in_background(lambda: Census.of(project, kept))
        future = _counting[project.folder]
    is_done = bool(wait([future], _QUICK_SECONDS * is_small).done)
    return _collected(project), is_done


def finished(project: Project) -> Census | None:
    """A count that has come in, or that new links have made due. None while one is under way."""
    if is_counting(project):
        return None
    kept = _collected(project)
    with project.reading() as db:
        is_due = kept is None or kept.vocabulary_stamp != vocabulary.stamp(db)
    return latest(project)[0] if is_due else kept


def is_counting(project: Project) -> bool:
    future = _counting.get(project.folder)
    return bool(future and not future.done())


def _collected(project: Project) -> Census | None:
    with _lock:
        if project.folder in _counting and not is_counting(project):
            _kept.pop(project.folder, None)
            _kept[project.folder] = _counting.pop(project.folder).result()
            for folder in list(_kept)[:-_KEPT_PROJECTS]:
                del _kept[folder]
        return _kept.get(project.folder)


def _mentions_stamp(db: Database) -> str:
    return settings.get(db, "uid") + mentions.stamp(db)
