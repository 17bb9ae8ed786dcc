"""The stored values that workflows take and return. Pages get them here, and never from storage."""

from spanseed.storage.history import Version
from spanseed.storage.jobs import Job, JobState, Kind
from spanseed.storage.project import Project
from spanseed.storage.queues import ANY_STATUS, TO_DO, Order, Queue
from spanseed.storage.runs import Run
from spanseed.storage.sentences import Label, Neighbour, Origin, Rejection, StoredSentence
from spanseed.storage.sources import Source
from spanseed.storage.suggestion_groups import Group
from spanseed.storage.texts import Scope
from spanseed.storage.types import HOTKEYS, MAX_DESCRIPTION_LENGTH, StoredType

__all__ = [
    "ANY_STATUS",
    "HOTKEYS",
    "MAX_DESCRIPTION_LENGTH",
    "TO_DO",
    "Group",
    "Job",
    "JobState",
    "Kind",
    "Label",
    "Neighbour",
    "Order",
    "Origin",
    "Project",
    "Queue",
    "Rejection",
    "Run",
    "Scope",
    "Source",
    "StoredSentence",
    "StoredType",
    "Version",
]
