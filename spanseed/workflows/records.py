"""The stored values that workflows take and return. Pages get them here, and never from storage."""

from spanseed.storage.documents import DocumentFilter, Listed
from spanseed.storage.flags import Flag
from spanseed.storage.guidelines import Guideline
from spanseed.storage.history import Version
from spanseed.storage.jobs import Job, JobState, Kind
from spanseed.storage.project import Project
from spanseed.storage.queues import ANY_STATUS, TO_DO, Order, Queue
from spanseed.storage.runs import Run, RunKind
from spanseed.storage.sentences import Label, Neighbour, Origin, Rejection, StoredSentence
from spanseed.storage.sources import Source
from spanseed.storage.suggestion_groups import Group
from spanseed.storage.team import Member, Role
from spanseed.storage.texts import Scope
from spanseed.storage.types import HOTKEYS, MAX_DESCRIPTION_LENGTH, StoredType
from spanseed.storage.vocabulary import Concept

__all__ = [
    "ANY_STATUS",
    "HOTKEYS",
    "MAX_DESCRIPTION_LENGTH",
    "TO_DO",
    "Concept",
    "DocumentFilter",
    "Flag",
    "Group",
    "Guideline",
    "Job",
    "JobState",
    "Kind",
    "Label",
    "Listed",
    "Member",
    "Neighbour",
    "Order",
    "Origin",
    "Project",
    "Queue",
    "Rejection",
    "Role",
    "Run",
    "RunKind",
    "Scope",
    "Source",
    "StoredSentence",
    "StoredType",
    "Version",
]
