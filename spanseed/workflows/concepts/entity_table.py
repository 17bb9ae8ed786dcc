"""The distinct entities in a project: what occurs, how often, where, and with what."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from spanseed.storage import documents, mentions, vocabulary
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.project import Project
from spanseed.workflows.concepts.census import Census
from spanseed.workflows.concepts.resolving import Choices, Spelling

Numbers = NDArray[np.int64]

_PAIRED_ENTITIES = 2000  # the pairs of more would grow with their square


class Selection(NamedTuple):
    """Which mentions count."""

    documents: DocumentFilter = ALL
    confirmed_only: bool = False
    min_score: float = 0.0


class Entity(NamedTuple):
    number: int  # in its table
    type_id: int
    name: str
    concept_id: int | None
    code: str | None
    chosen: bool  # a person picked its concept, for some of its spellings at least
    spellings: dict[str, int]  # how often each occurs, the commonest first
    readings: set[Spelling]  # with their long forms, and also those outside the selection
    mentions: int
    documents: int
    confirmed: int  # of the mentions, those that a person labelled


@dataclass(frozen=True)
class EntityTable:
    project: Project
    census: Census
    groups: list[tuple[int, int | str]]  # each entity's type, and its concept or else its key
    chosen: set[int]
    usual: Numbers  # each spelling's entity, where no choice was made for its document
    # One for each mention:
    entity: Numbers
    spelling: Numbers
    document: Numbers
    is_label: NDArray[np.bool_]

    @classmethod
    def of(cls, project: Project, census: Census, selection: Selection) -> Self:
        rows = census.rows
        kept = (
            rows["confirmed"] > 0
            if selection.confirmed_only
            else rows["score"] >= selection.min_score
        )
        with project.reading() as db:
            choices = Choices(db)
            if selection.documents:
                kept &= rows["document"].isin(documents.ids(db, selection.documents))
        rows = rows[kept]
        spelling, document = (rows[name].to_numpy(np.int64) for name in ("spelling", "document"))
        groups: dict[tuple[int, int | str], int] = {}
        chosen = set()

        def entity_of(number: int, document_id: int | None = None) -> int:
            own = census.spellings[number]
            link = choices.link(own, census.suggested[number], document_id)
            found = groups.setdefault((own.type_id, link.concept_id or link.key), len(groups))
            if link.chosen:
                chosen.add(found)
            return found

        usual = np.fromiter(map(entity_of, range(len(census.spellings))), np.int64)
        entity = usual[spelling]
        special = [
            (s.type_id, choices.keyed(s).key) in choices.in_document for s in census.spellings
        ]
        for row in np.flatnonzero(np.array(special, bool)[spelling]).tolist():
            entity[row] = entity_of(int(spelling[row]), int(document[row]))
        is_label = rows["score"].to_numpy() == mentions.LABEL_SCORE
        return cls(
            project, census, list(groups), chosen, usual, entity, spelling, document, is_label
        )

    @cached_property
    def mention_counts(self) -> Numbers:
        return np.bincount(self.entity, minlength=len(self.groups))

    @cached_property
    def occurrences(self) -> tuple[Numbers, Numbers]:
        """Each entity and document that meet, once."""
        both = pd.unique(self.entity << 32 | self.document)
        return both >> 32, both & 0xFFFFFFFF

    def ranked(self, type_id: int | None = None, search: str = "") -> list[int]:
        """The entities' numbers, the commonest first. Ties do not depend on which came first."""
        counts, groups = self.mention_counts.tolist(), self.groups
        found = [n for n, count in enumerate(counts) if count and type_id in (None, groups[n][0])]
        found.sort(key=lambda n: (-counts[n], groups[n][0], str(groups[n][1])))
        if wanted := search.strip().casefold():
            spelled = np.array([wanted in s.text.casefold() for s in self.census.spellings], bool)
            matches = set(pd.unique(self.entity[spelled[self.spelling]]).tolist())
            named = {
                c.id
                for c in self._concepts(found).values()
                if wanted in f"{c.code} {c.name}".casefold()
            }
            found = [n for n in found if n in matches or self.groups[n][1] in named]
        return found

    def entities(self, numbers: list[int]) -> list[Entity]:
        wanted = np.zeros(len(self.groups), bool)
        wanted[numbers] = True
        rows = wanted[self.entity]
        spellings: dict[int, dict[str, int]] = {number: {} for number in numbers}
        readings: dict[int, set[Spelling]] = {number: set() for number in numbers}
        counts = pd.Series(self.entity[rows] << 32 | self.spelling[rows]).value_counts()
        for both, count in zip(counts.index.tolist(), counts.tolist(), strict=True):
            own, spelling = spellings[both >> 32], self.census.spellings[both & 0xFFFFFFFF]
            own[spelling.text] = own.get(spelling.text, 0) + count
            readings[both >> 32].add(spelling)
        for row in np.flatnonzero(wanted[self.usual]).tolist():
            readings[int(self.usual[row])].add(self.census.spellings[row])
        in_documents = np.bincount(self.occurrences[0], minlength=len(self.groups))
        labelled = np.bincount(self.entity[self.is_label], minlength=len(self.groups))
        concepts = self._concepts(numbers)

        def entity(number: int) -> Entity:
            type_id, meaning = self.groups[number]
            concept = concepts[meaning] if isinstance(meaning, int) else None
            name = next(iter(spellings[number]))
            # A concept with no code is named after a spelling, which may have been split off since.
            if concept and (concept.code or concept.name in (s.text for s in readings[number])):
                name = concept.name
            return Entity(
                number,
                type_id,
                name,
                concept.id if concept else None,
                concept.code if concept else None,
                number in self.chosen,
                spellings[number],
                readings[number],
                *(int(own[number]) for own in (self.mention_counts, in_documents, labelled)),
            )

        return list(map(entity, numbers))

    def documents_of(self, number: int) -> list[int]:
        entities, owners = self.occurrences
        return sorted(owners[entities == number].tolist())

    def companions(self, number: int, limit: int) -> dict[int, int]:
        """The entities that most often share a document with it, with how many they share."""
        entities, owners = self.occurrences
        near = entities[np.isin(owners, owners[entities == number]) & (entities != number)]
        counts = pd.Series(near).value_counts().head(limit)
        return dict(zip(counts.index.tolist(), counts.tolist(), strict=True))

    def pairs(self) -> Iterator[tuple[int, int, int]]:
        """Two of the commonest entities and how many documents have both, the most first."""
        from scipy import sparse

        entities, owners = self.occurrences
        common = np.isin(entities, self.ranked()[:_PAIRED_ENTITIES])
        if common.any():
            marks = sparse.csr_array(
                (np.ones(common.sum(), np.int32), (owners[common], entities[common]))
            )
            both = sparse.triu(marks.T @ marks, k=1).tocoo()
            order = np.argsort(-both.data, stable=True)
            yield from zip(
                *(a[order].tolist() for a in (both.row, both.col, both.data)), strict=True
            )

    @property
    def unpaired(self) -> int:
        return max(0, int(np.count_nonzero(self.mention_counts)) - _PAIRED_ENTITIES)

    def _concepts(self, numbers: list[int]) -> dict[int, vocabulary.Concept]:
        meanings = (self.groups[number][1] for number in numbers)
        with self.project.reading() as db:
            return vocabulary.concepts(db, (one for one in meanings if isinstance(one, int)))
