"""A person's say on concepts: loading a vocabulary, merging, splitting, setting ids, undoing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym, spelling_key
from spanseed.storage import cache, concept_choices, documents, sentences, terms, types, vocabulary
from spanseed.storage.concept_choices import Action, Choice
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import Label, StoredSentence
from spanseed.storage.vocabulary import Concept
from spanseed.workflows.concepts import links
from spanseed.workflows.concepts.entity_table import Entity
from spanseed.workflows.concepts.resolving import Choices, Spelling, suggestion

MAX_CODE_LENGTH = 100
_MATCHES = 8


class Candidates(NamedTuple):
    current: Concept | None
    chosen: bool  # by a person
    matches: list[tuple[Concept, str]]  # each with the term that matched


def load_vocabulary(
    project: Project, synonyms: Sequence[Synonym], untyped: int | None, notes: Notes
) -> int:
    """Rows with no type go to the type `untyped`. Returns how many terms were new.

    The terms also join their types' lists, if those have room, so that suggestions know them.
    """
    with project.writing() as db:
        before = types.names_by_id(db)
        type_ids = {
            name: types.id_for(db, name) for name in dict.fromkeys(s.type for s in synonyms) if name
        }
        new = [name for number, name in types.names_by_id(db).items() if number not in before]
        notes.add(f"New types ({', '.join(new)}); merge any that you had by another name", len(new))
        if untyped is None and not all(synonym.type for synonym in synonyms):
            raise SpanseedError("Some terms have no type. Choose the type that they are of.")
        type_ids[""] = untyped or 0
        added = vocabulary.add(db, synonyms, type_ids)
        if terms.counts(db).total() + len(synonyms) > terms.MAX_TERMS:
            notes.add("Terms that give ids but, being so many, suggest no labels", len(synonyms))
        else:
            by_type = defaultdict(list)
            for synonym in synonyms:
                by_type[type_ids[synonym.type]].append(synonym.text)
            for type_id, texts in by_type.items():
                terms.add(db, type_id, texts)
    cache.write_note(project, "links-problem", "")
    return added


def clear_vocabulary(project: Project) -> None:
    with project.writing() as db:
        vocabulary.clear(db)


def vocabulary_size(project: Project) -> int:
    with project.reading() as db:
        return vocabulary.size(db)


def search(project: Project, type_id: int, typed: str) -> list[tuple[Concept, str]]:
    with project.reading() as db:
        return vocabulary.find(db, type_id, typed, _MATCHES)


def merge(project: Project, entities: Sequence[Entity], author: str) -> None:
    """Into the first that has a concept, or else the first."""
    if len({entity.type_id for entity in entities}) > 1:
        raise SpanseedError("Only entities of one type can be merged.")
    heir = next((e for e in entities if e.code), None) or entities[0]
    with project.writing() as db:
        concept = heir.concept_id or vocabulary.concept_for(db, heir.type_id, None, heir.name)
        title = f"Merged {len(entities)} entities into “{heir.name}”."
        _choose(db, title, author, _moving(db, entities, concept))


def split(project: Project, entity: Entity, texts: Sequence[str], author: str) -> None:
    """Each of these spellings becomes an entity by itself, with no concept."""
    staying = {spelling_key(text) for text in entity.spellings if text not in texts}
    title = f"Split {', '.join(f'“{text}”' for text in texts[:3])} from “{entity.name}”."
    with project.writing() as db:
        earlier, choices = Choices(db), []
        for text in texts:
            one = earlier.keyed(Spelling.of(entity.type_id, text, {}))
            key = one.exact_key if one.key in staying else one.key  # "Roberts" is not "Robert"
            choices.append(Choice(one.type_id, text, None, key=key))
        _choose(db, title, author, [*choices, *_in_documents(earlier, choices, [entity], None)])


def set_code(project: Project, entity: Entity, code: str, author: str) -> None:
    """An id that the vocabulary lacks makes a new concept. With none, the entity loses its id."""
    with project.writing() as db:
        concept = vocabulary.concept_for(db, entity.type_id, _checked(code) or None, entity.name)
        title = f"Set the id of “{entity.name}” to {code.strip() or 'none'}."
        _choose(db, title, author, _moving(db, [entity], concept))


def candidates(project: Project, sentence_id: int, span: Label, typed: str) -> Candidates:
    """For one mention in the editor. With nothing `typed`, its own words are searched for."""
    with project.reading() as db:
        sentence = _holder(db, sentence_id, span)
        definitions = documents.abbreviations(db, sentence.document_id)[sentence.document_id]
        spelling = Spelling.of(span.type_id, sentence.slice(span.start, span.end), definitions)
        suggested, is_final = suggestion(db, spelling)
        choices = Choices(db, [spelling.key, spelling.long_key, spelling.exact_key])
        link = choices.link(spelling, suggested, sentence.document_id)
        current = vocabulary.concepts(db, [link.concept_id or 0]).get(link.concept_id or 0)
        matches = vocabulary.find(db, span.type_id, typed.strip() or spelling.long_key, _MATCHES)
        is_wanted = not is_final and vocabulary.size(db)
    if is_wanted:
        links.ask_for(project, [spelling])
    return Candidates(current, link.chosen, matches)


def choose(
    project: Project, sentence_id: int, span: Label, concept_id: int | None, author: str
) -> None:
    """For the mention's spelling, throughout its document."""
    with project.writing() as db:
        sentence = _holder(db, sentence_id, span)
        text, concept = sentence.slice(*span[:2]), vocabulary.concepts(db, [concept_id or 0])
        if concept_id and not concept:
            raise SpanseedError("That concept is no longer there.")
        title = f"Linked “{text}” to {concept[concept_id].name if concept_id else 'nothing'}."
        spelling = Spelling.of(span.type_id, text, {})
        key = Choices(db, [spelling.exact_key]).keyed(spelling).key
        choice = Choice(span.type_id, text, concept_id, sentence.document_id, key)
        _choose(db, title, author, [choice])


def latest(project: Project) -> Action | None:
    with project.reading() as db:
        return concept_choices.latest(db)


def undo(project: Project, action_id: int) -> None:
    with project.writing() as db:
        concept_choices.undo(db, action_id)
        vocabulary.forget_suggestions(db)


def _moving(db: Database, entities: Sequence[Entity], concept_id: int) -> list[Choice]:
    """An abbreviation moves by its long form, as other documents may define it otherwise."""
    earlier, everywhere, touched = Choices(db), [], []
    for entity in entities:
        for reading in sorted(entity.readings):
            one = earlier.keyed(reading)
            long, short = (
                Choice(one.type_id, one.text, concept_id, key=key)
                for key in (one.long_key, one.key)
            )
            touched += [long, short]
            local = earlier.in_document.get((one.type_id, one.key), {})
            usual = earlier.link(reading, suggestion(db, reading)[0]).concept_id
            if usual == entity.concept_id or entity.concept_id not in local.values():
                everywhere += [long, short] if earlier.is_split_off(one) else [long]
    return [*everywhere, *_in_documents(earlier, touched, entities, concept_id)]


def _in_documents(
    earlier: Choices, about: Sequence[Choice], entities: Sequence[Entity], concept_id: int | None
) -> Iterator[Choice]:
    """Choices made in single documents, said again so that one for all does not overrule them.

    Those for one of the `entities` now go to `concept_id`.
    """
    moved = {entity.concept_id for entity in entities}
    for choice in {choice.key: choice for choice in about}.values():
        local = earlier.in_document.get((choice.type_id, choice.key or ""), {})
        for document_id, old in local.items():
            new = concept_id if old in moved else old
            yield choice._replace(concept_id=new, document_id=document_id)


def _choose(db: Database, title: str, author: str, choices: Iterable[Choice]) -> None:
    concept_choices.add(db, concept_choices.begin(db, title, author), choices)
    vocabulary.forget_suggestions(db, only_empty=True)  # the linker may now know better


def _holder(db: Database, sentence_id: int, span: Label) -> StoredSentence:
    if span.type_id not in types.names_by_id(db):
        raise SpanseedError("That type has been merged or deleted elsewhere.")
    return sentences.holder(db, sentence_id, span[:2])


def _checked(code: str) -> str:
    if len(code := " ".join(code.split())) > MAX_CODE_LENGTH:
        raise SpanseedError(f"An id can have at most {MAX_CODE_LENGTH} characters.")
    return code
