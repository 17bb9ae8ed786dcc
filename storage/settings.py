"""A project's few single values."""

from typing import Literal

from sqlite_utils import Database

Key = Literal[
    "uid",
    "name",
    "page",
    "language",
    "run_options",
    "run_in_use",
    "live",
    "min_score",
    "nested",
    "double_share",
    "unassisted",
    "export",
    "vocabulary",
    "text_language",
]


def get(db: Database, key: Key, default: str = "") -> str:
    row = db.execute("SELECT value FROM settings WHERE key = ?", [key]).fetchone()
    return str(row[0]) if row else default


def put(db: Database, key: Key, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value])


def is_nested(db: Database) -> bool:
    """Whether labels may overlap."""
    return get(db, "nested") == "on"
