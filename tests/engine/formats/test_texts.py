"""Texts must arrive unchanged, and no file may crash a reader."""

import io
import json
from contextlib import suppress
from pathlib import Path
from random import Random

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from odf.draw import Frame, TextBox
from odf.office import Annotation
from odf.opendocument import OpenDocumentText
from odf.style import Style, TextProperties
from odf.text import H, Note, NoteBody, P, Span
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats import pdf
from spanseed.engine.io.warnings import Notes
from tests.helpers import parse

TITLE, BODY = "Zinc & rash", "She took 50 µg of zinc."


def odt(*asides):
    made, stream = OpenDocumentText(), io.BytesIO()
    made.text.addElement(H(outlinelevel=1, text=TITLE))
    made.text.addElement(body := P(text=BODY[:8]))
    for aside in asides:
        body.addElement(aside)
    body.addText(BODY[8:])
    made.write(stream)
    return stream.getvalue()


ARTICLES = {
    "a.html": "<html><head><style>p{}</style><script>x()</script></head><h1>Zinc &amp; rash</h1>"
    "<table><tr><td>She took\n <b>50</b> &micro;g of zinc.</table>",
    "a.eml": "Subject: Zinc & rash\nContent-Type: text/plain; charset=iso-8859-1\n"
    "Content-Transfer-Encoding: quoted-printable\n\nShe took 50 =B5g of zinc.",
    "b.eml": f"Subject: {TITLE}\nContent-Type: text/html\n\n<p>{BODY}</p>",
    "a.rtf": r"{\rtf1\ansi Zinc & rash\par She took 50 \'b5g of zinc.}",
    "b.rtf": r"{\rtf1 Zinc & rash\par She took 50 "
    r'{\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f3\fs24}}g of zinc.}',
    "c.rtf": r"{\rtf1{\fonttbl{\f0 Times;}{\f1 Symbol;}}Zinc & rash\par She took "
    r"{\deleted 5 }50 {\f1 m}g of zinc.}",
    "link.rtf": r"{\rtf1 Zinc & rash\par She took 50 \'b5g of "
    r'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{\ul zinc}}}.}',
    "a.odt": odt(),
    "b.ris": f"TY  - JOUR\nTI  - {TITLE}\nAB  - She took 50 µg\nAB  - of zinc.\nER  - \n",
    "a.ris": f"TY  - JOUR\r\nTI  - {TITLE}\r\nAB  - {BODY}\r\nER  - \r\n",
    "ris.txt": f"TY  - JOUR\nT1  - {TITLE}\nN2  - {BODY}\nER  - \n",
    "pubmed.txt": f"PMID- 7\nTI  - {TITLE}\nAB  - She took 50 µg \n      of zinc.\nAU  - Ng A\n",
    "a.xml": "<PubmedArticleSet><PubmedArticle><PMID>7</PMID><ArticleTitle>Zinc &amp; rash</ArticleTitle>"
    "<Abstract><AbstractText>She took <i>50</i> µg of zinc.</AbstractText></Abstract>"
    "</PubmedArticle></PubmedArticleSet>",
    "a.nxml": '<!DOCTYPE article SYSTEM "jats.dtd"><article><front><article-title>Zinc &amp; rash'
    "</article-title></front><body><sec><p>She took 50 &micro;g of zinc.</p></sec></body></article>",
}


@pytest.mark.parametrize("name", ARTICLES)
def test_one_article_in_every_format(name):
    assert [made.text.strip() for made in parse(name, ARTICLES[name])] == [f"{TITLE}\n\n{BODY}"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", b'<meta charset="iso-8859-1"><p>\x93zinc\x94</p>'),
        ("a.eml", b"From: a@b.org\nContent-Type: text/plain; charset=iso-8859-1\n\n\x93zinc\x94"),
    ],
    ids=["html", "eml"],
)
def test_latin_1_means_what_it_means_to_a_browser(name, content):
    assert parse(name, content)[0].text.strip() == "“zinc”"


def test_an_rtf_font_names_its_code_page():
    fonts = r"{\fonttbl{\f0\fnil Times;}{\f1\fswiss\fcharset204{\*\panose 02}Arial;}}"
    (made,) = parse("a.rtf", rf"{{\rtf1\ansi{fonts}\f0 \'e9 \f1 \'f6\'e8\'ed\'ea}}")
    assert made.text == "é цинк"


def test_in_rtf_only_numbers_are_raised():
    (made,) = parse("a.rtf", r"{\rtf1\ansi 2{\super nd} at 10{\super -3\sub 2} in CO{\sub 2}}")
    assert made.text == "2nd at 10⁻³2 in CO2"


@pytest.mark.parametrize(
    "note",
    [
        r"{\cs16\super\chftn{\footnote \pard\plain {\cs16\super\chftn}{10 \'b5g \{a day\}.}}}",
        r"{\super \chftn{\*\footnote \chftn\pard\plain 10 \'b5g \{a day\}.}}",
        r"{\footnote\ftnalt\pard 10 {\deleted 0 }\'b5g \{a day\}.}",
    ],
    ids=["Word", "LibreOffice", "endnote"],
)
def test_rtf_notes_follow_the_body(note):
    (made,) = parse("a.rtf", rf"{{\rtf1\ansi She took{note} zinc{{\footnote By mouth.}}.}}")
    assert made.text == "She took zinc.\n\n10 µg {a day}.\n\nBy mouth."


@pytest.mark.parametrize(
    ("ending", "warning"),
    [
        (" zinc.}}\r\n\0", None),
        (r" {\pict\bin7 \field }zinc.}", None),
        (" {\\pict\\bin7 }}\r\n{}}}zinc.}", None),
        (r" {\b zinc}.", "cut short"),
        (r" zinc.{\*\bkmkstart a}{\*\bkmkend", "cut short"),
        (" zinc.} And iron.}", "more after their closing brace"),
    ],
)
def test_unpaired_braces_lose_no_rtf_text_in_silence(ending, warning):
    (made,) = parse("a.rtf", r"{\rtf1 She took{\footnote By mouth.}" + ending, notes := Notes())
    assert made.text == "She took zinc.\n\nBy mouth."
    assert [warning in line for line in notes] == ([True] if warning else [])


def test_an_rtf_file_cut_anywhere_keeps_its_body_before_its_notes():
    head, rest = r"{\rtf1 A", r"B{\footnote 1{\i 2}3}C{\b D{\footnote 4}E}F}"
    for end in range(len(rest)):
        (made,) = parse("a.rtf", kept := head + rest[:end], notes := Notes())
        body, digits = filter(str.isupper, kept), filter(str.isdigit, rest[:end])
        assert "".join(made.text.split()) == "".join([*body, *digits])
        assert "cut short" in "".join(notes)


def test_a_huge_mail_header_is_refused():
    with pytest.raises(SpanseedError, match="To header is over 32,000"):
        parse("a.eml", f"Subject: Zinc\nTo: {'a@b.example, ' * 3000}\n\nHello.")


def test_comments_and_footnotes_do_not_break_a_sentence():
    comment, footnote, body = Annotation(), Note(noteclass="footnote"), NoteBody()
    comment.addElement(P(text="Check this."))
    body.addElement(P(text="By mouth."))
    footnote.addElement(body)
    (made,) = parse("a.odt", odt(comment, footnote))
    assert made.text == f"{TITLE}\n\n{BODY}\n\nBy mouth."


def test_an_articles_citations_and_tables_do_not_join_its_words():
    body = "<p>Took zinc<sup><xref>12</xref></sup> daily.<table><td>Age</td></table></p>"
    (made,) = parse("a.nxml", f"<article><body>{body}</body></article>")
    assert made.text == "Took zinc 12 daily."


def test_an_xml_entity_reads_no_file(tmp_path):
    (tmp_path / "secret").write_text("classified")
    head = f'<!DOCTYPE article [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    (made,) = parse("a.xml", f"{head}<article><body><p>See &e;</p></body></article>")
    assert "classified" not in made.text


def test_words_symbols_arrive():
    made, stream = docx.Document(), io.BytesIO()
    paragraph = made.add_paragraph("50 ")
    symbol = OxmlElement("w:sym", {qn("w:font"): "Symbol", qn("w:char"): "F06D"})
    paragraph.add_run().element.append(symbol)
    paragraph.add_run("g of\tTNF-")
    paragraph.add_run("a").font.name = "Symbol"
    made.save(stream)
    assert parse("a.docx", stream.getvalue())[0].text == "50 µg of\tTNF-α"


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("co\x02trimoxazole, IL\x022, drug\x02induced", "co-trimoxazole, IL-2, drug-induced"),
        ("medi\x02cation, PARA\x02CETAMOL", "medication, PARACETAMOL"),
        ("beta\x02blocker or beta-blocker", "beta-blocker or beta-blocker"),
        ("co\x02caine or cocaine", "cocaine or cocaine"),
    ],
)
def test_hyphens_at_a_lines_end(broken, mended):
    assert pdf._mended(broken, Notes()) == mended


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Hasta ilacı aldıktan sonra baş ağrısı şikayetiyle başvurdu.", "cp1254"),
        ("Η ασθενής ανέφερε πονοκέφαλο μετά τη λήψη του φαρμάκου.", "cp1253"),
        ("أبلغت المريضة عن صداع بعد تناول الدواء.", "cp1256"),
        ("病人服藥後出現頭痛與噁心，醫師建議立即停藥。", "big5"),
        ("El niño tomó paracetamol y después mejoró.", "cp1252"),
    ],
    ids=lambda value: value[:6],
)
def test_a_code_page_is_read_and_named(text, encoding):
    (made,) = parse("a.txt", text.encode(encoding), notes := Notes())
    assert made.text == text
    assert "--encoding" in next(iter(notes))


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        ("case,story,\n1,She had a rash.,x\n2,No more.,y\n", {"column": "story"}, ["She had a rash.", "No more."]),
        ("case,ward,\n1,a,She had a rash.\n2,b,No more.\n", {"column": "column 3"}, ["She had a rash.", "No more."]),
        ("1,Rash\n2,She had a fever\n", {"column": "column 2"}, ["Rash", "She had a fever"]),
        ("She had a rash.\nNo more.\n", {}, ["She had a rash.", "No more."]),
        ("Rash\nShe had a fever.\n", {"header": 0}, ["Rash", "She had a fever."]),
        ("a,b\nx,y\nc,Rash\n", {"header": 2, "column": "y"}, ["Rash"]),
        ("title,abstract\nZinc,It helps.\n", {"column": "title", "more_columns": ("Abstract",)}, ["Zinc\n\nIt helps."]),
    ],
)  # fmt: skip
def test_no_row_of_a_table_is_lost(content, options, texts):
    assert [made.text for made in parse("a.csv", content, **options)] == texts


def test_a_first_row_that_may_be_text_is_asked_about():
    with pytest.raises(SpanseedError, match=r"--column: Rash\. .*--header 0"):
        parse("a.csv", "Rash\nShe had a fever.\n")


def doc_bin():
    made = Doc(Vocab(), words=["Took", "zinc"], ents=["O", "B-Drug"])
    return DocBin(docs=[made]).to_bytes()


SAMPLES = Path(__file__).parents[2] / "samples" / "other-tools"
FUZZED = {
    **{
        path.name: path.read_bytes()
        for path in sorted(SAMPLES.iterdir())
        if path.name != "cases.json"
    },
    **{name: own if isinstance(own, bytes) else own.encode() for name, own in ARTICLES.items()},
    "a.spacy": doc_bin(),
    "spacy.json": json.dumps(
        {"paragraphs": [{"sentences": [{"tokens": [{"orth": "a", "ner": "U-X"}]}]}]}
    ).encode(),
}
PIECES = [
    b"\t",
    b"\n",
    b"|",
    b"[",
    b"{",
    b'"',
    b"<",
    b"\\",
    b"-1",
    b"9" * 12,
    b"null",
    b"[]",
    b"\xff",
    b"\0",
]


@pytest.mark.parametrize("name", FUZZED)
def test_a_damaged_file_is_read_or_refused(name):
    """What comes out is no larger than a small multiple of what went in."""
    rng = Random(name)
    for _ in range(150):
        data = bytearray(FUZZED[name])
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data) + 1)
            other = rng.randrange(len(data) + 1)
            piece = rng.choice([b"", rng.choice(PIECES), bytes(data[other : other + 20])])
            data[start : start + rng.choice([0, 1, 2, 8, 40])] = piece
        with suppress(SpanseedError):
            for made in parse(name, bytes(data), nested=rng.random() < 0.5):
                assert len(made.text.encode()) < 20 * len(data) + 1000
                assert all(made.text[span.start : span.end].strip() for span in made.spans)


def styled_odt():
    made, stream = OpenDocumentText(), io.BytesIO()
    made.text.addElement(body := P(text="50 "))
    for text, after, look in (
        ("m", "g, 10", {"fontname": "Symbol"}),
        ("9", "", {"textposition": "super 58%"}),
    ):
        made.automaticstyles.addElement(style := Style(name=f"T{text}", family="text"))
        style.addElement(TextProperties(**look))
        body.addElement(Span(stylename=style, text=text))
        body.addText(after)
    body.addElement(frame := Frame())
    frame.addElement(box := TextBox())
    box.addElement(P(text="Rash"))
    made.write(stream)
    return stream.getvalue()


def styled_docx():
    made, stream = docx.Document(), io.BytesIO()
    made.add_paragraph("50 µg, 10").add_run("9").font.superscript = True
    made.add_paragraph("Rash")
    made.save(stream)
    return stream.getvalue()


STYLED = {
    "a.odt": styled_odt(),
    "a.docx": styled_docx(),
    "a.html": '<section><del>5</del>50 <span style="font-family:Symbol">m</span>g, 10<sup>9</sup>'
    "</section><section>Rash</section><p hidden>x",
    "a.nxml": "<article><body><p>50<break/><alternatives><tex-math>\\mu</tex-math><math>µ</math>"
    "</alternatives>g, 10<sup>9</sup></p><p>Rash</p></body></article>",
    "a.rtf": r"{\rtf1\ansi 50 \'b5g, 10{\super 9}\par Rash}",
    "b.rtf": r"{\rtf1\ansi\super\nosupersub 50 \'b5g, 10\super 9\plain\par Rash}",
    "a.eml": "Content-Type: text/plain; charset=us-ascii\n\n50 µg, 10⁹\n\nRash",
}


@pytest.mark.parametrize("name", STYLED)
def test_markup_changes_no_dose(name):
    assert [made.text for made in parse(name, STYLED[name])] == ["50 µg, 10⁹\n\nRash"]


@pytest.mark.parametrize(
    ("stated", "meant", "text"),
    [
        ("windows-874", "cp874", "กรุงเทพ"),
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("ks_c_5601-1987", "cp949", "똠방"),
    ],
)
def test_mail_programs_have_their_own_names_for_encodings(stated, meant, text):
    content = f"Content-Type: text/plain; charset={stated}\n\n{text}".encode(meant)
    assert parse("a.eml", content)[0].text == text


def test_a_bad_byte_in_an_e_mail_is_counted():
    parse("a.eml", b"Content-Type: text/plain; charset=utf-8\n\nM\xfcller", notes := Notes())
    assert "could not be read" in next(iter(notes))


@pytest.mark.parametrize(
    ("language", "text"),
    [("fr", "Il a vu M. Dupont hier. Puis il part."), ("pl", "W 1999 r. wyjechał. Potem wrócił.")],
)
def test_a_letter_and_a_stop_end_no_sentence(language, text):
    assert len(parse("a.txt", text, language=language)[0].sentences) == 2
