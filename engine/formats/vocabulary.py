"""A vocabulary: terms with their types and ids, as a table or in OBO."""

import re
from collections.abc import Iterator

from spanseed.engine.errors import InputError
from spanseed.engine.formats import delimited, office, term_list
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.linking import Synonym

SUFFIXES = (".csv", ".tsv", ".xlsx", ".obo")
MAX_SYNONYMS = 2_000_000
TYPE_NAMES = ("type", "entity type", "entity_type", "category", "class", "label")
ID_NAMES = ("id", "concept", "concept id", "concept_id", "code", "identifier", "cui")

_SYNONYM_COLUMN = re.compile(r"(synonym|alias)e?s?[ _]?\(?\d*\)?", re.IGNORECASE)
_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')


def read(file: File, notes: Notes) -> list[Synonym]:
    if file.suffix not in SUFFIXES:
        raise InputError(file.name, None, f"a vocabulary is one of {', '.join(SUFFIXES)}")
    found: dict[Synonym, None] = {}
    for text, kind, code in _obo(file, notes) if file.suffix == ".obo" else _table(file, notes):
        if len(text) > term_list.MAX_TERM_LENGTH:
            notes.add(f"Terms of over {term_list.MAX_TERM_LENGTH} characters, skipped")
        elif text := " ".join(text.split()):
            found[Synonym(text, kind.strip(), code.strip())] = None
        if len(found) > MAX_SYNONYMS:
            raise InputError(file.name, None, f"has over {MAX_SYNONYMS:,} terms; load a part of it")
    if not found:
        raise InputError(file.name, None, "holds no terms")
    return list(found)


def _table(file: File, notes: Notes) -> Iterator[Synonym]:
    """Synonyms are more rows with the same id, or are in a column of that name, parted by |."""
    header = term_list.find_header(file)
    if not (column := header.find(*term_list.NAMES)):
        cause = f"call its columns term, type and id, not {', '.join(header.names[:6])}"
        raise InputError(file.name, header.line, cause)
    kind, code = header.find(*TYPE_NAMES), header.find(*ID_NAMES)
    others = list(filter(_SYNONYM_COLUMN.fullmatch, header.names))
    rows = office.named_rows if file.suffix == ".xlsx" else delimited.named_rows
    for _, row, _ in rows(file, ReadOptions(column=column), notes):
        # With no id, a row's term stands for its concept.
        own = row.get(kind or "", ""), row.get(code or "", "").strip() or row[column]
        texts = [row[column], *(t for name in others for t in re.split("[|;]", row.get(name, "")))]
        yield from (Synonym(text, *own) for text in texts)


def _obo(file: File, notes: Notes) -> Iterator[Synonym]:
    """Names and exact synonyms. A broader or a related one is no spelling of its concept."""
    for stanza in _stanzas(file):
        if stanza.get("is_obsolete", [""])[0].startswith("true") or "id" not in stanza:
            notes.add("Obsolete terms, skipped")
            continue
        synonyms = list(filter(None, map(_OBO_SYNONYM.match, stanza.get("synonym", ()))))
        exact = [found[1] for found in synonyms if found[2] == "EXACT"]
        notes.add("Synonyms that are not exact, skipped", len(synonyms) - len(exact))
        names = (re.split(r"\s!", name)[0] for name in stanza.get("name", ()))
        for text in [*names, *exact]:
            yield Synonym(re.sub(r"\\(.)", r"\1", text), "", stanza["id"][0].split()[0])


def _stanzas(file: File) -> Iterator[dict[str, list[str]]]:
    stanza: dict[str, list[str]] | None = None
    for line in map(str.strip, file.lines(None)):
        tag, _, value = line.partition(":")
        if line.startswith("["):
            if stanza:
                yield stanza
            stanza = {} if line.lower() == "[term]" else None
        elif stanza is not None and value.strip():
            stanza.setdefault(tag, []).append(value.strip())
    if stanza:
        yield stanza
