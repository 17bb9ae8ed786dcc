"""What a literature search gives: RIS, PubMed's text and XML, and JATS articles."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from spanseed.engine.errors import InputError, NoTextError
from spanseed.engine.formats import superscripts
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document
from spanseed.engine.text.documents import from_text

_ABSTRACT_LINES = re.compile(r"^AB  - .*(\nAB  - .*)+", re.MULTILINE)
_MEDLINE_FIELD = re.compile(r"^([A-Z]{2,4}) *- (.*(?:\n {2,}\S.*)*)", re.MULTILINE)
_MEDLINE_COLUMNS = {"PMID": "pmid", "TI": "title", "JT": "journal", "DP": "date"}
_JATS_BLOCKS = """(front//abstract | body | back/app-group | floats-group)
    //*[self::p or self::title][not(ancestor::p)]"""
_SET_APART = ".//p//*[self::p or self::title or self::label] | .//sup/xref | .//xref/sup | .//break"
_TEX_PREAMBLE = re.compile(r"\A.*\\begin\{document\}|\\end\{document\}", re.DOTALL)


def is_ris(head: str) -> bool:
    return bool(re.search(r"^TY  - \w+\s*^[A-Z][A-Z0-9]  - ", head[:2000], re.MULTILINE))


def is_medline(head: str) -> bool:
    return bool(re.match(r"\s*PMID- \d", head))


def read_ris(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    import rispy

    text = "\n".join(file.text(options.encoding).splitlines())
    try:
        entries = rispy.loads(_ABSTRACT_LINES.sub(_as_one, text))  # it would keep only the first
    except Exception as error:  # it fails in several ways on a line out of place
        raise InputError(file.name, None, "is damaged, or is no RIS file") from error
    notes.add(
        "Records with no end (ER), skipped",
        max(0, len(re.findall("(?m)^TY  - ", text)) - len(entries)),
    )
    for entry in entries:

        def first(*keys: str, entry: dict[str, Any] = entry) -> str:
            return next((str(entry[key]) for key in keys if entry.get(key)), "")

        columns = {
            "id": first("id", "accession_number"),
            "title": first("title", "primary_title"),
            "doi": first("doi"),
            "journal": first("journal_name", "secondary_title", "alternate_title3"),
            "date": first("year", "publication_year", "date"),
        }
        yield _article(columns, [first("abstract", "notes_abstract")], options, notes)


def _as_one(lines: re.Match[str]) -> str:
    return lines[0].replace("\nAB  - ", " ")


def read_medline(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    text = "\n".join(file.text(options.encoding).splitlines())
    for record in filter(str.strip, re.split(r"(?m)^(?=PMID- )", text)):
        fields = {tag: " ".join(value.split()) for tag, value in _MEDLINE_FIELD.findall(record)}
        columns = {name: fields.get(tag, "") for tag, name in _MEDLINE_COLUMNS.items()}
        yield _article(columns, [fields.get("AB", "")], options, notes)


def read_xml(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """No entity is resolved and no DTD is fetched."""
    from lxml import etree

    found = False
    with file.open() as stream:
        records = etree.iterparse(
            stream,
            tag=("PubmedArticle", "PubmedBookArticle", "article"),
            resolve_entities=False,
            no_network=True,
        )
        try:
            for _, record in records:
                found = True
                for sup in record.iter("sup"):
                    sup.text = sup.text and superscripts.raised(sup.text)
                yield (_jats if record.tag == "article" else _pubmed)(record, options, notes)
                record.clear()
        except etree.XMLSyntaxError as error:
            cause = f"is not sound XML ({error.msg})"
            raise (InputError if found else NoTextError)(file.name, None, cause) from None
    if not found:
        raise NoTextError(
            file.name, None, "is XML, but neither PubMed’s nor JATS; convert it to JSONL"
        )


def _pubmed(record: Any, options: ReadOptions, notes: Notes) -> Document:
    paths = {
        "pmid": ".//PMID",
        "title": ".//ArticleTitle",
        "journal": ".//Journal/Title",
        "date": ".//PubDate/Year",
    }
    columns = {name: _text(record.find(path)) for name, path in paths.items()}
    parts = (
        f"{part.get('Label')}: {_text(part)}" if part.get("Label") else _text(part)
        for part in record.iterfind(".//Abstract/AbstractText")
    )
    return _article(columns, parts, options, notes)


def _jats(record: Any, options: ReadOptions, notes: Notes) -> Document:
    ids = {kind: f"front//article-id[@pub-id-type='{kind}']" for kind in ("pmid", "doi")}
    paths = ids | {"title": "front//article-title", "journal": "front//journal-title"}
    columns = {name: _text(record.find(path)) for name, path in paths.items()}
    notes.add("Tables in articles, skipped", len(tables := record.findall(".//table")))
    for table in tables:
        table.clear(keep_tail=True)
    for formula in record.iter("tex-math"):
        has_twin = formula.getparent().find("{*}math") is not None
        formula.text = "" if has_twin else _TEX_PREAMBLE.sub("", formula.text or "")
    for element in record.xpath(_SET_APART):  # or a citation's number would end a word
        element.text = f" {element.text or ''}"
    return _article(columns, map(_text, record.xpath(_JATS_BLOCKS)), options, notes)


def _text(element: Any) -> str:
    return "" if element is None else " ".join(html.unescape("".join(element.itertext())).split())


def _article(
    columns: dict[str, str], paragraphs: Iterable[str], options: ReadOptions, notes: Notes
) -> Document:
    body = list(filter(None, paragraphs))
    notes.add("Records with a title but no abstract", bool(columns["title"] and not body))
    made = from_text(
        "\n\n".join(filter(None, [columns["title"], *body])), language=options.language
    )
    return replace(made, columns={name: value for name, value in columns.items() if value})
