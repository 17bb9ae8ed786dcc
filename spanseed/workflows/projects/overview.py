"""The counts that every page shows. They are quick at any size."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from spanseed.storage import (
    check_sentences,
    labels,
    people,
    predictions,
    sentences,
    settings,
    types,
)
from spanseed.storage.project import Project
from spanseed.storage.sentences import Tally
from spanseed.storage.types import StoredType


@dataclass(frozen=True)
class Overview:
    name: str
    types: list[StoredType]
    tally: Tally
    check_set: check_sentences.Size
    several_people: bool
    unread: int  # unconfirmed sentences that no model has read
    # These are by type id.
    labels: Counter[int]
    confirmed_labels: Counter[int]
    examples: Counter[int]  # the labels that training sees

    @classmethod
    def of(cls, project: Project) -> Self:
        with project.reading() as db:
            return cls(
                settings.get(db, "name"),
                types.all_types(db),
                sentences.tally(db),
                check_sentences.size(db),
                people.are_several(db),
                predictions.count_unread(db),
                labels.labels_by_type(db),
                labels.confirmed_by_type(db),
                labels.examples_by_type(db),
            )


def unchecked_by_type(project: Project) -> dict[int, int]:
    """How many confirmed sentences nobody has checked for each type, by its id."""
    with project.reading() as db:
        return labels.unchecked_by_type(db)
