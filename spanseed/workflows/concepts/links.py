"""Having the linker suggest concepts for the spellings that the vocabulary lacks."""

from collections import defaultdict
from collections.abc import Iterable

from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking.linker import Linker
from spanseed.engine.linking.meaning import encoder_if_any
from spanseed.engine.progress import ignore_progress
from spanseed.storage import cache, concept_choices, vocabulary
from spanseed.storage.project import Project
from spanseed.workflows import processes
from spanseed.workflows.concepts.census import Census
from spanseed.workflows.concepts.resolving import Choices, Spelling

_MOST_ASKED = 5000


def ask_for(project: Project, spellings: Iterable[Spelling]) -> None:
    """Of the linking worker, which is started if need be."""
    if wanted := _wanted(spellings)[:_MOST_ASKED]:
        cache.write_note(project, "links-wanted", wanted)
        with processes.worker_lock(project, 0, processes.LINKS) as nobody_there:
            pass
        if nobody_there and not problem(project):
            processes.start_worker(project, processes.LINKS)


def problem(project: Project) -> str:
    """What stopped the worker. Loading a vocabulary gives it another try."""
    return str(cache.read_note(project, "links-problem", ""))


def complete(project: Project, notes: Notes) -> None:
    """Link all that is left, here and now."""
    with project.reading() as db:
        if not vocabulary.size(db):
            return
    census = Census.of(project)
    if census.unlinked:
        ProjectLinker(project, notes).link(_wanted(census.spellings[n] for n in census.unlinked))


def _wanted(spellings: Iterable[Spelling]) -> list[tuple[int, str]]:
    return list(dict.fromkeys((one.type_id, one.long_key) for one in spellings))


class ProjectLinker:
    """It keeps the vocabulary's index. People's choices have a small one of their own."""

    def __init__(self, project: Project, notes: Notes) -> None:
        self._project, self._encoder = project, encoder_if_any(ignore_progress, notes)
        self._edition = ""
        self._linkers: dict[int, Linker[int]] = {}

    def link(self, wanted: Iterable[tuple[int, str]]) -> None:
        by_type = defaultdict(list)
        for type_id, key in wanted:
            by_type[type_id].append(key)
        for type_id, keys in by_type.items():
            with self._project.reading() as db:
                stamps = vocabulary.edition(db), concept_choices.stamp(db)
                if self._edition != stamps[0]:
                    self._edition, self._linkers = stamps[0], {}
                if type_id not in self._linkers:
                    self._linkers[type_id] = Linker(vocabulary.terms_of(db, type_id), self._encoder)
                taught = [
                    (key, n) for (kind, key), n in Choices(db).taught.items() if kind == type_id
                ]
            answers = zip(
                Linker(taught, self._encoder).link(keys),
                self._linkers[type_id].link(keys),
                strict=True,
            )
            found = [chosen or listed for chosen, listed in answers]
            with self._project.writing() as db:
                if stamps == (vocabulary.edition(db), concept_choices.stamp(db)):
                    vocabulary.suggest(db, type_id, zip(keys, found, strict=True))
