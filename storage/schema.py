"""The ordered migrations. A released one is never edited: add another after it."""

from importlib.resources import files

from sqlite_utils import Database, Migrations

migrations = Migrations("spanseed")


@migrations(name="1")
def first_schema(db: Database) -> None:
    db.executescript(files(__package__).joinpath("schema-1.sql").read_text("utf-8"))


VERSION = 1


def version_of(db: Database) -> int:
    return len(migrations.applied(db))
