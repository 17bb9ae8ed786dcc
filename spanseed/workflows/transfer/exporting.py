"""Taking labels out of a project."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import offsets, writing
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Sentence, Span, Status, outer_first
from spanseed.engine.sampling import splits
from spanseed.engine.text.masking import Masker
from spanseed.engine.text.tag_schemes import name_key
from spanseed.storage import documents as stored_documents
from spanseed.storage import labels, mentions, people, sentences, texts, totals, types, versions
from spanseed.storage.documents import ALL, DocumentFilter
from spanseed.storage.project import Database, Project
from spanseed.storage.sentences import StoredSentence
from spanseed.storage.texts import Scope
from spanseed.workflows.concepts import links, summary
from spanseed.workflows.concepts.entity_table import Selection
from spanseed.workflows.concepts.resolving import Resolver
from spanseed.workflows.projects import catalog

SUMMARY = "summary"  # the workbook of distinct entities, which no stream of documents can give
READING_FORMATS = ("html", "docx", "text")


@dataclass(frozen=True, kw_only=True)
class Choice:
    scope: Scope = Scope.CONFIRMED
    min_score: float = 0.0
    format: str | None = None  # None: by the file's ending
    shares: Sequence[float] | None = None  # of train, dev and test
    seed: int = 0
    documents: DocumentFilter = ALL
    by: str | None = None  # a person's name, for her own labels and not the settled ones
    masked: Sequence[str] = ()  # the names of the types to hide
    pseudonyms: bool = False


@dataclass
class Totals:
    confirmed: int = 0
    unreviewed: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    estimated: bool = False  # the suggestions among the labels were counted in a sample


def expected(project: Project, choice: Choice) -> Totals:
    """What `write` would report, without the wait."""
    with project.reading() as db:
        names, stock = types.names_by_id(db), totals.stock(db, choice.documents)
        found, counts = Totals(stock.confirmed), stock.confirmed_labels
        if choice.scope is not Scope.CONFIRMED:
            waiting = totals.unreviewed(db, choice.min_score, choice.documents)
            found.unreviewed, found.estimated = waiting.sentences, waiting.estimated
            counts += waiting.suggestions + waiting.labels
            if choice.scope is Scope.ALL:
                found.unreviewed = stock.sentences - stock.confirmed
                counts = waiting.suggestions + stock.labels
    return replace(found, labels=Counter({names[n]: count for n, count in counts.items()}))


def write(
    project: Project, path: Path, choice: Choice, notes: Notes, *, foreseen: Notes | None = None
) -> Totals:
    """A split goes to three files beside each other: `out.train.conll` and so on.

    What follows from the choice itself is noted in `foreseen`, if that is given.
    """
    if choice.format == SUMMARY:
        if choice.masked or choice.by or choice.shares:
            raise SpanseedError("A summary cannot be masked, split, or of one person’s labels.")
        summary.write(project, path, _selection(choice), notes)
        return expected(project, choice)
    written, by_people = Totals(), 0
    if writing.format_for(path, choice.format).holds_concepts:
        links.complete(project, notes)

    def counted(only: Container[int] | None) -> Iterator[Document]:
        nonlocal by_people
        for document in documents(db, choice, only):
            confirmed = sum(sentence.status is Status.CONFIRMED for sentence in document.sentences)
            written.confirmed += confirmed
            written.unreviewed += len(document.sentences) - confirmed
            for span in document.spans:
                written.labels[span.label] += 1
                by_people += span.score is None
            yield masker.masked(document) if masker else document

    with project.reading() as db:
        masker = masker_of(db, choice, path)
        files = {path: counted(None)}
        if choice.shares:
            if path.is_dir():
                raise InputError(str(path), None, "is a folder; name a file in it")
            parts = splits.split(document_ids(db, choice), choice.shares, choice.seed)
            files = {path.with_stem(f"{path.stem}.{name}"): counted(parts[name]) for name in parts}
        writing.write_all(files, choice.format, notes)
        _note_omissions(db, choice, written, by_people, foreseen or notes)
    return written


def document_ids(db: Database, choice: Choice) -> list[int]:
    if choice.by:
        return list(dict.fromkeys(document.number for document in documents(db, choice)))
    wanted = set(stored_documents.ids(db, choice.documents))
    return [number for number in texts.document_ids(db, choice.scope) if number in wanted]


def documents(
    db: Database, choice: Choice, only: Container[int] | None = None, limit: int = -1
) -> Iterator[Document]:
    """A document comes whole if all its sentences are in the scope, and otherwise as excerpts.

    Left in without labels, the other sentences would pass for text that holds no entities.
    """
    if only is None and choice.documents:
        only = set(stored_documents.ids(db, choice.documents))
    names, resolver, person = types.names_by_id(db), Resolver.of(db), _person(db, choice)
    for document, stored, is_whole in texts.excerpts(db, choice.scope, only, limit, person):
        origin, part = 0, document
        if not is_whole:
            origin, end = stored[0].words[0][0], stored[-1].words[-1][1]
            part = replace(document, text=document.text[origin:end], excerpt_start=origin)
        code_of = partial(resolver.code_of, document.number) if resolver else None
        found = (sentence_of(one, names, origin, choice.min_score, code_of) for one in stored)
        yield replace(part, sentences=tuple(found))


def sentence_of(
    stored: StoredSentence,
    names: Mapping[int, str],
    origin: int = 0,
    min_score: float = 0.0,
    code_of: Callable[[int, str], str | None] | None = None,
) -> Sentence:
    confirmed = stored.status is Status.CONFIRMED
    guesses = [] if confirmed else [g for g in stored.suggestions if (g.score or 0) >= min_score]
    spans = (
        Span(
            start - origin,
            end - origin,
            names[type_id],
            score,
            code_of(type_id, stored.slice(start, end)) if code_of else None,
        )
        for start, end, type_id, score in sorted([*stored.labels, *guesses], key=outer_first)
    )
    words = tuple((a - origin, b - origin) for a, b in stored.words) if origin else stored.words
    predicted = not confirmed and stored.confidence is not None
    return Sentence(words, tuple(spans), Status.PREDICTED if predicted else stored.status)


def masker_of(db: Database, choice: Choice, path: Path) -> Masker | None:
    """It learns from all of the project, so that a name gets one pseudonym in every export."""
    if not choice.masked:
        return None
    if writing.format_for(path, choice.format) not in map(writing.FORMATS.get, READING_FORMATS):
        raise SpanseedError(f"A masked copy is written as one of {', '.join(READING_FORMATS)}.")
    known = types.by_any_name(db)
    if unknown := [name for name in choice.masked if name_key(name) not in known]:
        names = ", ".join(types.names_by_id(db).values())
        raise SpanseedError(f"There is no type “{unknown[0]}” to mask; the types are {names}.")
    masker = Masker({known[name_key(n)].name for n in choice.masked}, pseudonyms=choice.pseudonyms)
    masker.learn(_marked_texts(db))
    return masker


def _marked_texts(db: Database) -> Iterator[tuple[str, str]]:
    """Each with its type's name.

    Doubtful suggestions count, and disputed labels, and those that an import left out.
    """
    for document in documents(db, Choice(scope=Scope.ALL)):
        yield from ((document.text[s.start : s.end], s.label) for s in document.spans)
        yield from offsets.left_out_of(document)
    names = types.names_by_id(db)
    others = [*versions.labelled_texts(db), *mentions.suggested_in_confirmed(db)]
    yield from ((text, names[type_id]) for text, type_id in others)


def _selection(choice: Choice) -> Selection:
    return Selection(choice.documents, choice.scope is Scope.CONFIRMED, choice.min_score)


def _person(db: Database, choice: Choice) -> int | None:
    if choice.by is None:
        return None
    if person := people.find(db, choice.by, catalog.author()):
        return person
    known = ", ".join(name or catalog.author() for name in people.names(db).values())
    raise SpanseedError(f"Nobody here is called “{choice.by}”; the people are {known}.")


def _note_omissions(
    db: Database, choice: Choice, written: Totals, by_people: int, notes: Notes
) -> None:
    if choice.masked:
        notes.add("Unreviewed sentences, where a name may be left unmasked", written.unreviewed)
    names = types.names_by_id(db)
    if person := _person(db, choice):
        for type_id, count in versions.unchecked_by(db, person).items():
            notes.add(f"Sentences that {choice.by} has not checked for “{names[type_id]}”", count)
        return
    for type_id, count in labels.unchecked_by_type(db).items():
        notes.add(f"Confirmed sentences that nobody has checked for “{names[type_id]}”", count)
    left = totals.stock(db, choice.documents).labels.total() - by_people
    notes.add("Labels in unconfirmed sentences, left out (--all includes them)", max(0, left))
    notes.add(
        "Disputed sentences, whose labels wait for adjudication", sentences.tally(db).disputed
    )
