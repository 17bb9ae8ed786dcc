"""Web pages and e-mail. Nothing that they point to is fetched."""

import email
import email.policy
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from spanseed.engine.errors import InputError
from spanseed.engine.formats import plain, superscripts, symbol_font
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.files import File
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document

MAX_HEADER_CHARACTERS = 32_000

_HEADERS = ("subject", "from", "to", "date")
_BLOCKS = ("div", "p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "caption", "dt", "dd")
# Pages that state one of these are mostly in its larger relative.
_MEANT = dict.fromkeys(["iso-8859-1", "latin1", "us-ascii"], "cp1252") | {
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
}
_AS_DIVS = """table tr td th ul ol li section article header footer nav main aside figure figcaption
    address details summary option button""".split()  # noqa: SIM905
_IN_SYMBOL = re.compile(r"""(font-family\s*:|^)\s*["']?symbol\b""", re.IGNORECASE)
_CHARSET = re.compile(r"""<meta[^<>]{0,200}charset=["']?([\w-]{3,20})""", re.IGNORECASE)


def read_html(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    stated = _CHARSET.search(file.head("latin-1", 2000)) if file.encoding != "utf-8" else None
    source = file.text(options.encoding or (_as_browsers_do(stated[1]) if stated else None))
    yield plain.whole(file, _text_of(source, file.name), options)


def read_email(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The subject and the body. The sender, the recipients and the date become columns."""

    @cache  # the parser would read a header anew at each look, in time that grows with its square
    def header(name: str, value: str) -> str:
        if len(value) > MAX_HEADER_CHARACTERS:
            problem = f"its {name} header is over {MAX_HEADER_CHARACTERS:,} characters"
            raise InputError(file.name, None, problem)
        parsed: str = email.policy.default.header_factory(name, value)
        return parsed

    try:
        policy = email.policy.default.clone(header_factory=header)
        message = email.message_from_bytes(file.data(), policy=policy)
        columns = {name: _sound(str(message[name])) for name in _HEADERS if message[name]}
        body = message.get_body(("plain", "html"))
        data = bytes(body.get_payload(decode=True)) if body else b""
        notes.add("Attachments, skipped", sum(1 for _ in message.iter_attachments()))
    except InputError:
        raise
    except Exception as error:  # the parser has many ways to fail on a broken header
        raise InputError(file.name, None, "is damaged, or is no e-mail message") from error
    text = _decoded(File.of(file.name, data), body and body.get_content_charset(), options)
    notes.add(
        "Characters that could not be read, shown as \ufffd (see --encoding)", text.count("\ufffd")
    )
    if body and body.get_content_subtype() == "html":
        text = _text_of(text, file.name)
    yield plain.whole(
        file, "\n\n".join(filter(None, [columns.get("subject"), text])), options, **columns
    )


def _decoded(body: File, stated: Any, options: ReadOptions) -> str:
    """Some programs misname UTF-8. One bad byte must not stop a whole mailbox."""
    is_trusted = stated and (body.data().isascii() or body.encoding != "utf-8")
    encoding = options.encoding or (_as_browsers_do(stated) if is_trusted else body.encoding)
    try:
        return body.data().decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise InputError(body.name, None, f"cannot be read as {encoding}; see --encoding") from None


def _as_browsers_do(charset: str) -> str:
    return _MEANT.get(charset.lower(), charset)


def _text_of(html: str, source: str) -> str:
    import lxml.etree
    import lxml.html
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.html_properties import Display
    from inscriptis.model.config import ParserConfig
    from inscriptis.model.html_element import HtmlElement

    if not html.strip():
        return ""
    # Every block and every cell is a paragraph. Laid out side by side, cells would mix their words.
    css = CSS_PROFILES["strict"] | {
        tag: HtmlElement(display=Display.block, margin_before=1, margin_after=1) for tag in _BLOCKS
    }
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        root = lxml.html.document_fromstring(html.encode(), parser)
        if any("depth" in error.message.lower() for error in parser.error_log):
            raise InputError(source, None, "its elements are nested too deeply")
        _simplify(root)
        return str(Inscriptis(root, ParserConfig(css=css)).get_text()).strip()
    except (lxml.etree.LxmlError, RecursionError, ValueError):
        raise InputError(source, None, "is damaged, or is no web page") from None


def _simplify(root: Any) -> None:
    """Leave only such markup as bears on the text."""
    for element in root.iter(*_AS_DIVS):
        element.tag = "div"
    for element in root.xpath("//sup/descendant-or-self::*[text()]"):
        element.text = element.text and superscripts.raised(element.text)
    for element in root.xpath("//*[@style or @face or @hidden] | //del | //template"):
        style = element.get("style", "")
        if element.text and _IN_SYMBOL.search(element.get("face", style)):
            element.text = element.text.translate(symbol_font.SIGNS | symbol_font.PRIVATE)
        is_hidden = element.tag in ("del", "template") or "hidden" in element.attrib
        is_hidden |= bool(re.search(r"display\s*:\s*none", style))
        # A huge margin would become that many blanks.
        element.set("style", "display:none" if is_hidden else "")


def _sound(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
