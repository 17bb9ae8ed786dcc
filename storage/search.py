"""The full-text index. What a person types is always searched for as text, never read as syntax."""

import json
import re
from collections.abc import Iterator, Sequence

import regex
from sqlite_utils import Database

from spanseed.engine.text.tokenize import spaced
from spanseed.storage.documents import DocumentFilter
from spanseed.storage.sentences import StoredSentence, select

MATCHING = "SELECT rowid FROM search WHERE search MATCH :search"

_INDEXED = regex.compile(r"[\p{L}\p{N}\p{M}\p{S}\p{Co}]")
_PART = re.compile(r'["“„]([^"“”]*)["“”]|(\S+)')


def catch_up(db: Database) -> None:
    """Index the sentences that were just added. Many at once is far quicker than one by one."""
    db.conn.create_function("spaced", 1, spaced, deterministic=True)
    # Asked apart, or SQLite would copy all the new rows into memory before it stores one.
    last = db.execute("SELECT rowid FROM search ORDER BY rowid DESC LIMIT 1").fetchone()
    db.execute(
        "INSERT INTO search (rowid, text) SELECT id, spaced(text) FROM all_sentences WHERE id > ?",
        last or [0],
    )


def query(typed: str) -> str:
    """For `MATCHING`: every word, or the start of one, and every "quoted phrase" as it stands."""
    parts = (
        f"{phrase(word)}*" if word else phrase(quoted) for quoted, word in _PART.findall(typed)
    )
    return " ".join(parts) or phrase("")


def is_indexed(text: str) -> bool:
    """The index leaves out punctuation, so text such as "%" or "§" takes a scan to find."""
    return bool(_INDEXED.search(text))


def among(db: Database, ids: Sequence[int], typed: str) -> list[int]:
    """Those of a few sentences that match, in order. They are indexed afresh, just as before."""
    (definition,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'search'").fetchone()
    db.execute(definition.replace("search", "temp.sample", 1))
    db.execute(
        """INSERT INTO sample (rowid, text) SELECT rowid, text FROM search
        WHERE rowid IN (SELECT value FROM json_each(?))""",
        [json.dumps(ids)],
    )
    found = {
        n for (n,) in db.execute("SELECT rowid FROM sample WHERE sample MATCH ?", [query(typed)])
    }
    db.execute("DROP TABLE sample")
    return [number for number in ids if number in found]


def open_to(
    db: Database, type_id: int, phrases: Sequence[str], within: DocumentFilter
) -> Iterator[StoredSentence]:
    """Sentences that may hold one of the phrases, and that nobody has checked for this type."""
    documents, values = within.sql()
    where = f"""s.id IN (
            SELECT search.rowid FROM json_each(:phrases) j CROSS JOIN search(j.value)
            UNION SELECT a.id FROM json_each(:marks) j CROSS JOIN sentences a
                WHERE instr(a.text, j.value))
        AND NOT s.reserved AND (+s.status != 'confirmed'
            OR EXISTS (SELECT 1 FROM unchecked WHERE sentence_id = s.id AND type_id = :type))
        AND {f"+s.document_id IN ({documents})" if within else 1} ORDER BY s.id"""
    values |= {
        "phrases": json.dumps(list(map(phrase, phrases))),
        "marks": json.dumps([text for text in phrases if not is_indexed(text)]),
        "type": type_id,
    }
    return select(db, where, values)


def phrase(text: str) -> str:
    return '"' + re.sub('["\0]', " ", spaced(text)) + '"'
