"""Word, Excel and PDF files coming in, and tables going out."""

import csv
import io
from dataclasses import replace
from datetime import datetime

import docx
import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Mention, Status
from tests.helpers import document, parse, written

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "{=A1}", "<r>x</r>"]


def saved(opened):
    stream = io.BytesIO()
    opened.save(stream)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def pdf(*pages):
    """PDFium rebuilds the table of offsets, so none is written."""
    kids = " ".join(f"{10 + 2 * n} 0 R" for n in range(len(pages)))
    parts = {1: "<</Type/Catalog/Pages 2 0 R>>", 2: f"<</Kids[{kids}]/Count {len(pages)}>>"}
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for number, lines in enumerate(pages):
        drawn = "BT /F 12 Tf 14 TL 50 700 Td " + " T* ".join(f"({s}) Tj" for s in lines) + " ET"
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {11 + 2 * number} 0 R"
        parts[10 + 2 * number] = f"<<{page}{font}>>"
        parts[11 + 2 * number] = f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"
    objects = "".join(f"{number} 0 obj{part}\nendobj\n" for number, part in parts.items())
    return f"%PDF-1.4\n{objects}trailer<</Root 1 0 R>>\n%%EOF"


def test_word_gives_paragraphs_and_tables_in_order():
    opened = docx.Document()
    opened.add_heading("Case 7")
    opened.add_table(1, 2).rows[0].cells[1].text = "Took zinc."
    opened.add_paragraph("Had a ").add_run("rash.").bold = True
    (made,) = parse("a.DOCX", saved(opened))
    assert made.text == "Case 7\n\nTook zinc.\n\nHad a rash."


def test_excel_reads_as_the_same_csv_would():
    rows = [["Reports"], [], ["Seen", " TEXT "], [datetime(2020, 3, 1), "Rash."], [], [7, "NA"]]
    notes = Notes()
    found = parse("a.xlsx", workbook(Key=[["code"], ["a"]], Cases=rows), notes)
    clean = parse("a.csv", "Seen,text\n2020-03-01,Rash.\n7,NA")
    assert [replace(made, source="a.csv") for made in found] == clean
    assert list(notes) == ["Sheets without the text column, skipped: 1 (a.xlsx)"]


def test_pdf_joins_broken_words_and_reports_blank_pages():
    notes = Notes()
    (made,) = parse("a.pdf", pdf(["She took ibu-", "profen daily."], [], ["Then rash."]), notes)
    assert [" ".join(made.words_of(s)) for s in made.sentences] == [
        "She took ibuprofen daily .",
        "Then rash .",
    ]
    assert list(notes) == [
        "PDF pages without text, perhaps scans: 1 (a.pdf)",
        "Words joined across a line’s end, where the hyphen may have been real: 1 (a.pdf)",
    ]
    with pytest.raises(SpanseedError, match="a scan needs text recognition"):
        parse("a.pdf", pdf([]))


def test_the_table_has_a_row_for_each_entity():
    own = replace(document("Took [zinc|Drug]."), number=1, source="a.csv", columns={"case": "7"})
    guess = own.sentences[0].with_mentions([Mention(0, 1, "Verb", 0.25)], Status.PREDICTED)
    guessed = replace(own, sentences=(guess,), number=2, columns={"type": "mail"})
    table = written("csv", [own, guessed]).decode("utf-8-sig")
    assert [",".join(row) for row in csv.reader(io.StringIO(table))] == [
        "document,source,case,type_column,text,type,start,end,confidence,confirmed,sentence",
        "1,a.csv,7,,zinc,Drug,5,9,,yes,Took zinc.",
        "2,a.csv,,mail,Took,Verb,0,4,0.25,no,Took zinc.",
    ]


@pytest.mark.parametrize("formula", FORMULAS)
def test_no_cell_can_run_as_a_formula(formula):
    made = replace(document("[=A1|+B1] rose"), source=formula, columns={formula: formula})
    table = written("csv", [made]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []
    assert "'=A1" in cells

    heading, row = openpyxl.load_workbook(io.BytesIO(written("xlsx", [made]))).active.rows
    assert {cell.data_type for cell in (*heading, *row)} == {"s", "n"}
    assert [unescape(cell.value).strip() for cell in row[2:5]] == [formula.strip(), "=A1", "+B1"]


def test_control_characters_survive_a_workbook():
    text = "a\x00b\x1b _x0041_ [zinc|Drug]"
    (back,) = parse("a.xlsx", written("xlsx", [document(text)]), column="sentence")
    assert back.text == document(text).text
