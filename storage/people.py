"""The people whose labels a project holds."""

from sqlite_utils import Database

from spanseed.engine.errors import SpanseedError

OWNER = 1
PROJECT = 0  # no person: its revisions are adjudications, and drafts that everyone starts from
MAX_NAME_LENGTH = 60


def names(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM people").fetchall())


def are_several(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM people WHERE id != ?", [OWNER]).fetchone())


def find(db: Database, name: str, owner: str) -> int | None:
    """In any letter case. `owner` is what the owner is called while she has no name here."""
    wanted = checked_name(name).casefold()
    return next((n for n, own in names(db).items() if (own or owner).casefold() == wanted), None)


def id_for(db: Database, name: str, owner: str) -> int:
    """The person of this name, or else a new one."""
    if person := find(db, name, owner):
        return person
    db.execute("UPDATE people SET name = ? WHERE id = ? AND name = ''", [owner, OWNER])
    sql = "INSERT INTO people (name) VALUES (?) RETURNING id"
    return int(db.execute(sql, [checked_name(name)]).fetchone()[0])


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise SpanseedError(f"A person needs a name, of at most {MAX_NAME_LENGTH} characters.")
    return name
