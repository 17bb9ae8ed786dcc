"""How far a project's people agree, and how the work is shared among them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import NamedTuple, Self, TypeVar

from spanseed.engine.errors import SpanseedError
from spanseed.engine.evaluation.agreement import Agreement, Double, agreement, kind_of
from spanseed.storage import documents, people, sentences, settings, types, versions
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Origin
from spanseed.storage.team import Role
from spanseed.workflows.team.actor import Actor

_Key = TypeVar("_Key", bound=Hashable)

WITH_SUGGESTIONS, WITHOUT_SUGGESTIONS, IMPORTED = (
    "with suggestions",
    "without suggestions",
    "elsewhere, and imported",
)


class Sharing(NamedTuple):
    share: float  # of the sentences, that two people label
    unassisted: bool  # those show no suggestions


class Compared(NamedTuple):
    double: Double
    day: date  # of the later of the two
    condition: str  # whether either saw suggestions


class Disagreement(NamedTuple):
    kind: str
    first: str  # what one person made of it
    second: str


class PersonsProgress(NamedTuple):
    name: str
    confirmed: int
    skipped: int
    last_active: float | None


@dataclass(frozen=True)
class AgreementReport:
    """Of people's own labels, whatever was adjudicated."""

    compared: list[Compared]
    progress: list[PersonsProgress]

    @classmethod
    def of(cls, project: Project, within: DocumentFilter = ALL) -> Self:
        """People's progress is that in the whole project."""
        with project.reading() as db:
            done = versions.progress(db)
            own = [
                PersonsProgress(name, *done.get(n, (0, 0, None)))
                for n, name in people.names(db).items()
            ]
            return cls(list(_compared(db, within)), own)

    def overall(self) -> Agreement:
        return agreement([one.double for one in self.compared])

    def by(self, key: Callable[[Compared], _Key]) -> dict[_Key, Agreement]:
        groups = defaultdict(list)
        for one in self.compared:
            groups[key(one)].append(one.double)
        return {name: agreement(doubles) for name, doubles in groups.items()}

    def disagreements(self) -> Counter[Disagreement]:
        found: Counter[Disagreement] = Counter()
        for double, *_ in self.compared:
            for pair in double.disagreements():
                marked = [
                    (" ".join(double.first.words[m.start : m.end]), m.label) for m in pair if m
                ]
                texts = [f"{text} ({label})" for text, label in sorted(marked)]
                found[Disagreement(kind_of(pair), *[*texts, "nothing"][:2])] += 1
        return found


def names(project: Project) -> list[str]:
    """Of its people, or none while the owner works alone."""
    with project.reading() as db:
        return list(people.names(db).values()) if people.are_several(db) else []


def sharing(project: Project) -> Sharing:
    with project.reading() as db:
        return Sharing(
            float(settings.get(db, "double_share", "0")), settings.get(db, "unassisted") == "on"
        )


def set_sharing(project: Project, wanted: Sharing, actor: Actor) -> None:
    actor.require(Role.OWNER)
    if not 0 <= wanted.share <= 1:
        raise SpanseedError(f"A share is from 0 to 1, not {wanted.share}.")
    with project.writing() as db:
        versions.set_double_share(db, wanted.share)
        settings.put(db, "unassisted", "on" if wanted.unassisted else "off")


def _compared(db: Database, within: DocumentFilter) -> Iterator[Compared]:
    ids, who, type_names = (
        list(versions.doubly_labelled(db)),
        people.names(db),
        types.names_by_id(db),
    )
    stored = sentences.by_ids(db, ids)
    if within:
        chosen = set(documents.ids(db, within))
        ids = [number for number in ids if stored[number].document_id in chosen]
    for number, known in versions.of(db, ids).items():
        confirmed = sorted(versions.confirmed_by_people(known), key=lambda own: own.person)
        for both in combinations(confirmed, 2):
            examples = (versions.with_version(stored[number], v).example(type_names) for v in both)
            is_imported = any(own.revision.origin is Origin.IMPORTED for own in both)
            unaided = IMPORTED if is_imported else WITHOUT_SUGGESTIONS
            yield Compared(
                Double(number, (who[both[0].person], who[both[1].person]), *examples),
                date.fromtimestamp(max(own.created_at for own in both)),
                WITH_SUGGESTIONS if any(own.assisted for own in both) else unaided,
            )
