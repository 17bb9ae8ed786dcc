"""Entity types."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.interfaces import MAX_TYPES
from spanseed.engine.text.tag_schemes import name_key
from spanseed.storage import versions
from spanseed.storage.labels import last_revision

MAX_NAME_LENGTH = 80
MAX_DESCRIPTION_LENGTH = 1000
# S skips and U undoes in the editor.
HOTKEYS = "123456789abcdefghijklmnopqrtvwxyz0"
_COLOURS = (
    "#2f81f7", "#f0883e", "#2da44e", "#d6409f", "#8b6cef", "#d4a72c",
    "#12a5b8", "#e5534b", "#8fae1b", "#a9714b", "#6e8bb3", "#f28cb1",
)  # fmt: skip


@dataclass(frozen=True)
class StoredType:
    id: int
    name: str
    description: str
    source_url: str | None
    colour: str
    hotkey: str | None


def all_types(db: Database) -> list[StoredType]:
    rows = db.query(
        "SELECT id, name, description, source_url, colour, hotkey "
        "FROM types WHERE counts_as = id ORDER BY id"
    )
    return [StoredType(**row) for row in rows]


def names_by_id(db: Database) -> dict[int, str]:
    return {stored.id: stored.name for stored in all_types(db)}


def heirs(db: Database) -> dict[int, int]:
    """For each id, the type that it counts as: itself, or the one that it was merged into."""
    return dict(db.execute("SELECT id, counts_as FROM types WHERE counts_as IS NOT NULL"))


def by_any_name(db: Database) -> dict[str, StoredType]:
    """By `name_key`: of each type's name, its former names, and those of types merged into it."""
    alive = {stored.id: stored for stored in all_types(db)}
    rows = db.execute(
        "SELECT name, counts_as FROM types WHERE counts_as IS NOT NULL ORDER BY counts_as = id, id"
    )
    return {name_key(name): alive[type_id] for name, type_id in rows}


def id_for(db: Database, name: str) -> int:
    """The type that goes, or went, by this name, or else a new one."""
    known = by_any_name(db).get(name_key(name))
    return known.id if known else add(db, name)


def add(db: Database, name: str, description: str = "", source_url: str | None = None) -> int:
    """Add a type, with the least used colour and the first free hotkey."""
    others = all_types(db)
    if len(others) >= MAX_TYPES:
        raise SpanseedError(f"A project can have at most {MAX_TYPES} types.")
    colour = min(_COLOURS, key=Counter(other.colour for other in others).__getitem__)
    hotkey = next((key for key in HOTKEYS if all(o.hotkey != key for o in others)), None)
    new = _checked(StoredType(0, name, description, source_url, colour, hotkey), others)
    (type_id,) = db.execute(
        "INSERT INTO types (name, description, source_url, colour, hotkey, after_revision) "
        "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        [new.name, new.description, new.source_url, new.colour, new.hotkey, last_revision(db)],
    ).fetchone()
    db.execute("UPDATE types SET counts_as = id WHERE id = ?", [type_id])
    db.execute(
        "INSERT INTO unchecked SELECT id, ? FROM sentences WHERE status = 'confirmed'", [type_id]
    )
    return int(type_id)


def update(db: Database, edited: StoredType) -> None:
    new = _checked(edited, [other for other in all_types(db) if other.id != edited.id])
    # The old name stays as a type that was merged into this one, so that files can still use it.
    db.execute(
        "INSERT INTO types (name, description, colour, counts_as, after_revision) "
        "SELECT name, '', colour, id, after_revision FROM types WHERE id = ? AND name != ?",
        [new.id, new.name],
    )
    db.execute(
        "UPDATE types SET name = ?, description = ?, source_url = ?, colour = ?, hotkey = ? "
        "WHERE id = ?",
        [new.name, new.description, new.source_url, new.colour, new.hotkey, new.id],
    )


def merge(db: Database, type_id: int, *, into: int, synonyms: bool = False) -> None:
    """A sentence stays checked if it was checked for both types, or with `synonyms` for either."""
    if into == type_id or into not in names_by_id(db):
        raise SpanseedError("A type can be merged only into another type of this project.")
    if synonyms:
        _share_checks(db, type_id, into)
    db.execute(
        "INSERT OR IGNORE INTO unchecked SELECT sentence_id, ? FROM unchecked WHERE type_id = ?",
        [into, type_id],
    )
    _end(db, type_id, heir=into)


def delete(db: Database, type_id: int) -> None:
    _end(db, type_id, heir=None)


def _share_checks(db: Database, first: int, second: int) -> None:
    """Whoever looked for one of the two types has looked for the other."""
    for pair in ({"own": first, "other": second}, {"own": second, "other": first}):
        db.execute(
            """DELETE FROM unchecked WHERE type_id = :own
            AND sentence_id NOT IN (SELECT sentence_id FROM unchecked WHERE type_id = :other)""",
            pair,
        )
        db.execute(
            f"""DELETE FROM revision_unchecked AS r
            WHERE type_id IN (SELECT id FROM types WHERE counts_as = :own)
                AND :other NOT IN ({versions.UNCHECKED_IN.format("r.revision_id")})""",
            pair,
        )
        db.execute(
            """UPDATE types SET after_revision = min(after_revision,
                (SELECT max(after_revision) FROM types WHERE counts_as = :other))
            WHERE counts_as = :own""",
            pair,
        )


def _end(db: Database, type_id: int, heir: int | None) -> None:
    db.execute("UPDATE types SET counts_as = ? WHERE counts_as = ?", [heir, type_id])
    db.execute("DELETE FROM unchecked WHERE type_id = ?", [type_id])
    versions.settle_disputes(db)


def _checked(new: StoredType, others: list[StoredType]) -> StoredType:
    new = replace(new, name=" ".join(new.name.split()), description=new.description.strip())
    if not 0 < len(new.name) <= MAX_NAME_LENGTH:
        raise SpanseedError(f"A type needs a name, of at most {MAX_NAME_LENGTH} characters.")
    if len(new.description) > MAX_DESCRIPTION_LENGTH:
        raise SpanseedError(f"Keep the description under {MAX_DESCRIPTION_LENGTH} characters.")
    if not re.fullmatch("#[0-9a-fA-F]{6}", new.colour):
        raise SpanseedError(f"“{new.colour}” is not a colour such as #2f81f7.")
    if new.hotkey not in (None, *HOTKEYS):
        raise SpanseedError("A hotkey is one digit or one small letter, other than s and u.")
    for other in others:
        if name_key(other.name) == name_key(new.name):
            raise SpanseedError(f"There is already a type called “{other.name}”.")
        if new.hotkey and other.hotkey == new.hotkey:
            raise SpanseedError(f"The key {new.hotkey} already belongs to “{other.name}”.")
    return new
