"""What a mention stands for: a person's choice if there is one, or else the vocabulary's answer."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from spanseed.engine.linking import spelling_key
from spanseed.engine.text.abbreviations import spelled_out
from spanseed.storage import concept_choices, documents, vocabulary
from spanseed.storage.project import Database


class Spelling(NamedTuple):
    type_id: int
    text: str
    key: str
    long_key: str  # with the abbreviations that its document defines spelled out

    @classmethod
    def of(cls, type_id: int, text: str, definitions: Mapping[str, str]) -> Self:
        key, long = spelling_key(text), spelled_out(text, definitions)
        return cls(type_id, text, key, key if long == text else spelling_key(long))

    @property
    def exact_key(self) -> str:
        """For a spelling that a person has parted from those that share its key."""
        return f"={self.text}"


class Link(NamedTuple):
    concept_id: int | None
    key: str  # by which the mentions with no concept are grouped
    chosen: bool = False  # by a person


class Choices:
    """People's choices. One made in a document holds there, and is suggested in the others."""

    def __init__(self, db: Database, keys: Iterable[str] | None = None) -> None:
        self.everywhere: dict[tuple[int, str], int | None] = {}
        self.in_document: dict[tuple[int, str], dict[int, int | None]] = {}
        self.taught: dict[tuple[int, str], int] = {}
        for type_id, key, document_id, concept in concept_choices.standing(db, keys):
            if document_id is None:  # it overrules all that was said of the spelling before
                self.everywhere[type_id, key] = concept
                self.in_document.pop((type_id, key), None)
                self.taught.pop((type_id, key), None)
            else:
                self.in_document.setdefault((type_id, key), {})[document_id] = concept
            if concept:
                self.taught[type_id, key] = concept

    def link(
        self, spelling: Spelling, suggested: int | None, document_id: int | None = None
    ) -> Link:
        if (own := self.keyed(spelling)) != spelling:
            spelling, suggested = own, None
        type_id, _, key, long_key = spelling
        if document_id in (local := self.in_document.get((type_id, key), {})):
            return Link(local[document_id or 0], key, chosen=True)
        if self.is_split_off(spelling):
            return Link(None, key, chosen=True)
        if (type_id, long_key) in self.everywhere:  # "MS" means what its own document says
            return Link(self.everywhere[type_id, long_key], long_key, chosen=True)
        return Link(self.taught.get((type_id, long_key), suggested), long_key)

    def keyed(self, spelling: Spelling) -> Spelling:
        """With the keys that choices about it are filed under."""
        if (spelling.type_id, spelling.exact_key) in self.everywhere:
            return spelling._replace(key=spelling.exact_key, long_key=spelling.exact_key)
        return spelling

    def is_split_off(self, spelling: Spelling) -> bool:
        return self.everywhere.get((spelling.type_id, spelling.key), 0) is None


def suggestion(db: Database, spelling: Spelling) -> tuple[int | None, bool]:
    """The vocabulary's concept for it, and whether that is final."""
    concept, is_final = vocabulary.look_up(db, spelling.type_id, spelling.long_key)
    if concept is None and spelling.key != spelling.long_key:
        concept, _ = vocabulary.look_up(db, spelling.type_id, spelling.key)
    return concept, is_final


class Resolver:
    """For going through a project's documents, one after the other."""

    def __init__(self, db: Database) -> None:
        self._db, self._choices = db, Choices(db)
        self._definitions = documents.abbreviations(db)
        self._suggested: dict[Spelling, int | None] = {}
        self._codes: dict[int | None, str | None] = {None: None}

    @classmethod
    def of(cls, db: Database) -> Self | None:
        """None in a project that has no concepts."""
        return cls(db) if vocabulary.size(db) or concept_choices.latest(db) else None

    def code_of(self, document_id: int, type_id: int, text: str) -> str | None:
        spelling = Spelling.of(type_id, text, self._definitions.get(document_id, {}))
        if spelling not in self._suggested:
            self._suggested[spelling], _ = suggestion(self._db, spelling)
        concept = self._choices.link(spelling, self._suggested[spelling], document_id).concept_id
        if concept and concept not in self._codes:
            self._codes[concept] = vocabulary.concepts(self._db, [concept])[concept].code
        return self._codes[concept]
