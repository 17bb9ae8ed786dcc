"""The ordered migrations. A released one is never edited: add another after it."""

import json
from importlib.resources import files

from sqlite_utils import Database, Migrations

from spanseed.engine.text.abbreviations import defined_in
from spanseed.engine.text.documents import text_digest

migrations = Migrations("spanseed")


@migrations(name="1")
def first_schema(db: Database) -> None:
    _run(db, "1.sql")


@migrations(name="2")
def people_concepts_and_nested_labels(db: Database) -> None:
    db.conn.create_function("text_digest", 1, text_digest, deterministic=True)
    db.conn.create_function("abbreviations_in", 1, lambda text: json.dumps(defined_in(text)))
    _run(db, "2.sql")


VERSION = 2


def _run(db: Database, script: str) -> None:
    db.executescript(files(__package__).joinpath(script).read_text("utf-8"))


def version_of(db: Database) -> int:
    return len(migrations.applied(db))
