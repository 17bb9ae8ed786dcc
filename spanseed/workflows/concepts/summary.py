"""The summary workbook: distinct entities, a row for each document, and pairs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spanseed.engine.formats import workbook
from spanseed.engine.formats.columns import own_id
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.warnings import Notes
from spanseed.storage import documents, types
from spanseed.storage.documents import Listed
from spanseed.storage.project import Project
from spanseed.workflows.concepts import links
from spanseed.workflows.concepts.census import Census
from spanseed.workflows.concepts.entity_table import Entity, EntityTable, Selection

_MOST_PAIRS = 100_000

Row = list[Any]


def write(project: Project, path: Path, selection: Selection, notes: Notes) -> None:
    links.complete(project, notes)
    table = EntityTable.of(project, Census.of(project), selection)
    entities = {entity.number: entity for entity in table.entities(table.ranked())}
    with project.reading() as db:
        names = types.names_by_id(db)
        listed = {one.id: one for one in documents.listed(db, selection.documents)}
    by_entity, by_document = defaultdict(list), defaultdict(list)
    for number, document_id in sorted(zip(*(a.tolist() for a in table.occurrences), strict=True)):
        if one := listed.get(document_id):
            by_entity[number].append(own_id(one.columns) or one.title)
            by_document[document_id].append(entities[number])
    notes.add("Rare entities, left out of the pairs", table.unpaired)
    sheets = {
        "Entities": _entity_rows(entities, by_entity, names),
        "Documents": _document_rows(listed, by_document, names),
        "Pairs": _pair_rows(table, entities, names, notes),
    }
    with staged(path) as draft:
        workbook.write(sheets, draft, notes)


def _entity_rows(
    entities: Mapping[int, Entity], places: Mapping[int, list[str]], names: Mapping[int, str]
) -> Iterator[Row]:
    yield [
        "entity",
        "type",
        "id",
        "spellings",
        "mentions",
        "documents",
        "confirmed",
        "document ids",
        "id is",
    ]
    for one in entities.values():
        about = [one.name, names[one.type_id], one.code, "; ".join(one.spellings)]
        counts = [one.mentions, one.documents, one.confirmed]
        standing = one.code and ("chosen" if one.chosen else "suggested")
        yield [*about, *counts, "; ".join(places[one.number]), standing]


def _document_rows(
    listed: Mapping[int, Listed], found: Mapping[int, list[Entity]], names: Mapping[int, str]
) -> Iterator[Row]:
    columns = list(dict.fromkeys(name for one in listed.values() for name in one.columns))
    by_type = [heading for name in names.values() for heading in (name, f"{name} ids")]
    yield ["document", "source", *columns, "sentences", "confirmed", *by_type]
    for one in listed.values():
        row = [one.id, one.file, *(workbook.as_text(one.columns.get(name)) for name in columns)]
        row += [one.sentences, one.confirmed]
        for type_id in names:
            own = [entity for entity in found[one.id] if entity.type_id == type_id]
            row += ["; ".join(e.name for e in own), "; ".join(e.code for e in own if e.code)]
        yield row


def _pair_rows(
    table: EntityTable, entities: Mapping[int, Entity], names: Mapping[int, str], notes: Notes
) -> Iterator[Row]:
    yield ["entity", "type", "id", "with entity", "with type", "with id", "documents"]
    pairs = table.pairs()
    for first, second, count in islice(pairs, _MOST_PAIRS):
        both = sorted([entities[first], entities[second]], key=lambda entity: entity.type_id)
        yield [*(cell for e in both for cell in (e.name, names[e.type_id], e.code)), count]
    notes.add("Rare pairs, left out", sum(1 for _ in pairs))
