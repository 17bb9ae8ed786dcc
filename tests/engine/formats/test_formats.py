import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given

from spanseed.engine import formats
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.formats.writing import FORMATS
from spanseed.engine.io import files
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Example, Mention, Status
from spanseed.engine.text.documents import from_text, from_words
from tests.helpers import document, marked, parse, written, zipped
from tests.strategies import labelled_texts

SAMPLES = Path(__file__).parents[2] / "samples"
CASES = json.loads((SAMPLES / "cases.json").read_bytes())


def examples(documents):
    return [made.example_of(sentence) for made in documents for sentence in made.sentences]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_samples(case):
    documents = formats.read(SAMPLES / case["file"], ReadOptions(), Notes())
    if "error_mentions" in case:
        with pytest.raises(SpanseedError, match=f"{case['file']}, line {case['error_mentions']}:"):
            list(documents)
        return
    documents = list(documents)
    found = [[d.text[s.start : s.end], s.label] for d in documents for s in d.spans]
    assert found == case["entities"]
    for piece in case.get("text_contains", []):
        assert any(piece in made.text for made in documents)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conll", "1\tTook\tO\n2\tfolic\tB-Drug\n3\tacid\tL-Drug\n"),
        ("a.conll", "Token\tTag\nTook\to\nfolic\tb-Drug\nacid\ti-Drug\n"),
        ("a.conll", "# text = Took folic acid\nTook   O\nfolic  B_Drug \nacid\tI_Drug\t\n"),
        ("a.conll", "1 Took O O\n2 folic B-Drug O\n3 acid I-Drug B-Inner\n"),
        ("a.conll", "Took _ VBD\nfolic B-Drug NN\nacid I-Drug NN\n"),
        ("a.jsonl", '{"tokens": ["Took", "folic", "acid"], "labels": ["O", "B-Drug", "I-Drug"]}'),
        ("a.jsonl", '{"text":"Took folic acid","spans":[{"start":5.0,"end":"15","label":"Drug"}]}'),
        ("a.conll", "Took O\nfolic B-Drug\nacid i-drug\n"),
        ("a.conll", "Training data\n\nTook O\nfolic B-Drug\nacid I-Drug\n"),
        ("a.conll", "1 1 Took O\n1 2 folic B-Drug\n1 3 acid I-Drug\n"),
        ("a.conll", "Took, O\nfolic, B-Drug\nacid, I-Drug\n"),
        ("a.csv", "My data;\n;\nWord;Tag\nTook;O\nfolic;B-Drug\nacid;I-Drug\n;\n"),
        ("a.tsv", "doc\ttoken\ttag\nd\tTook\tO\nd\tfolic\tB-Drug\nd\tacid\tI-Drug\n"),
        ("a.jsonl", '{"text":"-","tokens":["Took","folic acid"],"labels":["O","Drug"]}'),
        ("a.jsonl", '{"text": "Took folic acid", "ents": [{"start":5,"end":15,"label":"Drug"}]}'),
        ("a.jsonl", '{"text": "Took folic acid", "label": [[5, 15, "Drug"]], "unreviewed": null}'),
        ("A.CONLL", "Took O\rfolic I-Drug\racid I-Drug\r"),
        ("train.txt", "Took\tO\nfolic\tB-Drug\nacid\tI-Drug\n"),
        ("train.tsv", "Took\tO\nfolic\tB-Drug\nacid\tI-Drug\n"),
        ("a.json", '[\n {"text": "Took folic acid",\n  "label": [[5, 15, "Drug"]]}\n]'),
        ("a.zip", zipped({"d/a.txt": "Took folic acid", "d/a.ann": "T1 Drug 5 15 folic acid"})),
        ("a.jsonl", '\n{"Text":"Took folic acid","Spans":[{"Start":4,"End":15,"Label":"Drug"}]}'),
    ],
)  # fmt: skip
def test_other_ways_to_write_the_same_labels(name, content):
    assert [marked(made) for made in parse(name, content)] == ["Took [folic acid|Drug]"]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Rash, then fever."\n2,NA\n',
        "ID;TEXT\r\n\r\n1;Rash, then fever.\r\n;\r\n2;NA\r\n",
        "Reports, March\t\n\t\nid\t Text \n1\tRash, then fever.\n2\tNA",
        'sep=,\nid,text,,\n1,"Rash, then fever.",,\n2,NA,,\n',
        "text\nRash, then fever.\nNA\n",
        'Document,Q3 report\nid,text\n1,"Rash, then fever."\n2,NA\n',
        'id, text\n1, "Rash, then fever."\n2, NA\n',
        'Text\ntext,id\n"Rash, then fever.",1\nNA,2\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_ways_to_save_the_same_table(content, encoding):
    texts = [made.text for made in parse("a.csv", content.encode(encoding))]
    assert texts == ["Rash, then fever.", "NA"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("naïve patient’s rash – 5 µg", "cp1252"),
        ("£5", "utf-8"),
        ("Пациент принял аспирин и почувствовал себя лучше.", "cp1251"),
        ("患者服用布洛芬后头晕，随后停药。", "gb18030"),
        ("plain\n" * 50_000 + "café\n", "cp1252"),
    ],
    ids=range(5),
)
def test_encodings(text, encoding):
    assert files.File.of("a.txt", text.encode(encoding)).text(None) == text


def test_a_chosen_column_is_the_text_and_the_others_come_along():
    (made,) = parse("a.csv", "Title\n\ncase,story,spans\n7,Had a rash.,x\n", column="STORY")
    row = json.loads(written("jsonl", [made]))
    assert (row["text"], row["case"], row["spans_column"]) == ("Had a rash.", "7", "x")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "case,story\n1,Rash.\n", "line 1: which column .* case, story"),
        ("a.csv", "id,text\n1,Fine.\n2,Fine.\n3,Rash, then fever.\n", "line 4: 3 cells"),
        ("a.csv", 'id,text\n1,"Rash.\n2,Fever.\n', "line 2: a quoted cell is not closed"),
        ("a.conll", "a 0\nb 1\n", "line 1: .*--tag-names"),
        ("a.conll", "a,O\nb,O\nc,\n", "line 3: a word without a tag"),
        ("a.conll", "a x\nb y\n", "no column holds tags"),
        ("a.jsonl", '{"tokens": ["a"], "spans": [[0, 1, "X"]]}', "count words.*--offsets"),
        ("a.conll", "a O\nb B-\n", "line 2: the tag B- names no type"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2: not valid JSON"),
        ("a.jsonl", '["a"]', "line 1: each document must be an object"),
        ("a.jsonl", '{"story": "a"}', 'no "text" string; .* --column: story'),
        ("a.jsonl", '{"text": "\\ud83d"}', "half of a character"),
        ("a.jsonl", '{"a":' + "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"text": "a", "spans": [{"start": 0}]}', "a span needs"),
        ("a.jsonl", '{"tokens": ["a"], "ner_tags": [0]}', "--tag-names"),
        ("a.jsonl", '{"text": "💊 !!", "label": [[3, 4, "X"]]}', "--offsets"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, "cannot be read as text"),
        ("a.csv", "id,text\n", "holds no text"),
        ("a.epub", "", "unknown kind of file; use one of .txt"),
        ("a.doc", "", "save it as .docx"),
        ("a.docx", "text", "no Word file"),
        ("a.xlsx", zipped({"a": "b"}), "no Excel file"),
        ("a.pdf", "text", "no PDF"),
        ("a.zip", "text", "no ZIP archive"),
        ("a.ann", "T1\tDrug 0 1\ta", "needs its text beside it"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: the list never ends"),
        ("a.zip", zipped({"a.txt": "zinc", "a.ann": "\nT1\tX 0 4\tiron"}), "a.ann, line 2: .*iron"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_name_their_cause(name, content, message):
    with pytest.raises(SpanseedError, match=message):
        parse(name, content)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.txt").open("wb") as stream:
        stream.truncate(files.MAX_FILE_MEGABYTES * 2**20 + 1)
    with pytest.raises(SpanseedError, match="over 1,000 MB"):
        next(formats.read(tmp_path / "big.txt", ReadOptions()))


def test_conll_is_iob2_with_no_spaces_in_tags():
    made = document("[Rash|Side effect] [high fever|Side effect] seen")
    assert written("conll", [made]) == (
        b"Rash\tB-Side_effect\nhigh\tB-Side_effect\nfever\tI-Side_effect\nseen\tO\n\n"
    )


def test_words_that_came_cut_stay_so_even_through_jsonl():
    conll = "IL-2\tB-Drug\n.\tO\nU.S\tO\n\nnext\tO\n\n"
    as_jsonl = written("jsonl", parse("a.conll", "-DOCSTART- O\n\n" + conll))
    assert as_jsonl.count(b"\n") == 1
    assert written("conll", parse("a.jsonl", as_jsonl)).decode() == conll


def test_unlabelled_text_does_not_come_back_as_free_of_entities():
    (made,) = parse("a.jsonl", written("jsonl", parse("a.txt", "Took aspirin. Had a rash.")))
    assert [sentence.status for sentence in made.sentences] == [Status.UNSEEN] * 2


def test_a_failed_write_leaves_the_old_file(tmp_path):
    out = tmp_path / "out.conll"
    out.write_text("old")
    with pytest.raises(SpanseedError, match="would share the tag a_b"):
        formats.write([document("[x|a b] [y|a_b]")], out, None, Notes())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.conll", "old")]


def writable(name, text, spans):
    text = text if FORMATS[name].escapes_nul else text.replace("\0", "\ufffd")
    return from_text(text, spans, Status.CONFIRMED)


@pytest.mark.parametrize("name", ["jsonl", "prodigy", "doccano", "label-studio", "brat"])
@given(labelled_texts())
def test_text_and_spans_survive_a_round_trip(name, labelled):
    made = writable(name, *labelled)
    data = written(name, [made])
    (again,) = parse("a" + FORMATS[name].suffix, data, encoding="utf-8")
    assert (again.text, again.sentences) == (made.text, made.sentences)


@pytest.mark.parametrize("name", ["conll", "huggingface"])
@given(labelled_texts())
def test_words_and_mentions_survive_a_round_trip(name, labelled):
    made = writable(name, *labelled)
    again = parse("a" + FORMATS[name].suffix, written(name, [made]), encoding="utf-8")
    assert examples(again) == examples([made])


@pytest.mark.parametrize(
    ("name", "content", "answer", "result"),
    [
        ("a.conll", "zinc 1\nhelps 0\n", {"tag_names": ("O", "B-Drug")}, "[zinc|Drug] helps"),
        ("a.jsonl", '{"tokens": ["a"], "ner_tags": [1]}', {"tag_names": ("O", "B-X")}, "[a|X]"),
        ("a.jsonl", '{"text": "💊 ?!", "label": [[3, 4, "X"]]}', {"offsets": "utf16"}, "💊 [?|X]!"),
        ("a.jsonl", '{"id": "7", "story": "Slept."}', {"column": "story"}, "Slept."),
    ],
)  # fmt: skip
def test_what_a_file_leaves_open_is_a_question(name, content, answer, result):
    with pytest.raises(SpanseedError) as raised:
        parse(name, content)
    assert [raised.value.question.option] == list(answer)
    assert [marked(made) for made in parse(name, content, **answer)] == [result]


def test_a_span_under_a_longer_one_is_reported_and_kept_aside():
    notes = Notes()
    row = '{"text": "folic acid", "label": [[6, 10, "Part"], [0, 10, "Drug"]]}'
    (made,) = parse("a.jsonl", row, notes)
    assert marked(made) == "[folic acid|Drug]"
    assert made.columns["spans_left_out"] == [
        {"label": "Part", "text": "acid", "offsets": [[6, 10]]}
    ]
    assert "1 (a.jsonl, line 1)" in "".join(notes)


@pytest.mark.parametrize(
    ("name", "content", "options", "texts"),
    [
        ("a.csv", "a,b\nHad a rash,mail\nTook zinc,document\nSlept,mail", {"column": "a"}, 3),
        ("a.csv", 'text\n"Stop" he said.\n"Unclosed\nLast', {}, 3),
        ("a.tsv", 'id\ttext\n1\t"Open\n2\tPlain\n3\tSix feet 2"\n4\tLast', {}, 4),
        ("a.csv", "A,B\ntext,url\nHe had a rash,https://example.org/reports/1", {}, 1),
        ("a.tsv", "id\ttext\tblood\na\tHad a rash\tO\nb\tShe slept well\tO", {}, 2),
        ("a.tsv", 'id\ttext\n1\t"Stop" he said.\n2\tLast', {}, 2),
    ],
)  # fmt: skip
def test_no_row_or_quote_is_lost(name, content, options, texts):
    found = [made.text for made in parse(name, content, **options)]
    assert len(found) == texts
    assert "".join(found).count('"') == content.count('"')


def test_a_cell_called_document_is_not_the_header():
    with pytest.raises(SpanseedError, match=r"line 1: which column .* report, kind"):
        parse("a.csv", "report,kind\nHad a rash,mail\nTook zinc,document\nSlept well,mail")


def test_unnamed_tags_and_hashtags():
    (made,) = parse("a.conll", "on O\na B\nb B\nc I\n#d Event\n")
    assert marked(made) == "on [a|Entity] [b c|Entity] [#d|Event]"


def test_a_rejected_row_can_be_labelled_afresh():
    (made,) = parse("a.jsonl", '{"text": "a", "spans": [], "answer": "reject"}')
    assert made.columns == {"earlier_answer": "reject"}


def test_a_named_encoding_that_does_not_fit_names_the_line():
    with pytest.raises(SpanseedError, match="line 2: cannot be read as utf-8"):
        parse("a.txt", b"fine\nnot \x92 fine", encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Sentence #,Word,Tag\nSentence: 1,zinc,B-X\n,",",O\nSentence: 2,Yes,O\n'),
        ("a.tsv", "sentence_id\tword\ttag\n1\tzinc\tB-X\n\n1\t,\tO\n2\tYes\tO\n"),
        ("a.conll", "zinc,B-X\n,,O\n\nYes,O\n"),
        ("a.txt", "zinc X\n, O\n\nYes O\n"),
    ],
)
def test_other_ways_to_part_sentences(name, content):
    assert [marked(made) for made in parse(name, content)] == ["[zinc|X] ,", "Yes"]


def test_other_lists_are_columns():
    row = {"body": "Fix it.", "labels": [{"name": "bug"}], "words": ["fix"]}
    (made,) = parse("a.jsonl", json.dumps(row), column="body")
    assert {"body": made.text, **made.columns} == row


def test_a_first_row_of_prose_is_not_taken_for_a_header_in_silence():
    notes, first = Notes(), "She had a rash."
    parse("a.csv", f"1,{first}\n2,He slept.", notes, column=first)
    assert "taken as column names" in "".join(notes)


@pytest.mark.parametrize("name", ["jsonl", "prodigy", "label-studio"])
def test_a_round_trip_confirms_nothing(name):
    made = document("Took [zinc|Drug]. Then took iron.")
    seen, unseen = made.sentences[0], replace(made.sentences[1], status=Status.UNSEEN)
    data = written(name, [replace(made, sentences=(seen, unseen))])
    (again,) = parse("a" + FORMATS[name].suffix, data)
    assert (again.sentences, again.columns) == ((seen, unseen), {})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "zinc", "answer": "accept"}'),
        ("a.csv", "text,answer\nzinc,Accept"),
        ("a.csv", "text,answer\nzinc,Reject"),
    ],
)
@pytest.mark.parametrize("out", ["jsonl", "prodigy"])
def test_an_earlier_answer_says_nothing_about_new_predictions(name, content, out):
    (made,) = parse(name, content, labels=False)
    guessed = made.sentences[0].with_mentions([Mention(0, 1, "Drug", 0.3)], Status.PREDICTED)
    (again,) = parse("a.jsonl", written(out, [replace(made, sentences=(guessed,))]))
    assert again.sentences == (guessed,)


def test_brat_may_count_a_windows_line_ending_as_one():
    lines = "".join(
        f"T{n}\tX {9 * n} {9 * n + 3};{9 * n + 4} {9 * n + 8}\tlow iron\n" for n in range(200)
    )
    (made,) = parse("a.zip", zipped({"a.txt": "low\r\niron\r\n" * 200, "a.ann": lines}))
    assert marked(made) == "[low\r\niron|X]\r\n" * 200


def test_a_table_of_one_long_sentence_grows_with_its_entities_alone():
    def size(entities):
        words = ["zinc", "and"] * entities
        mentions = [Mention(2 * n, 2 * n + 1, "Drug") for n in range(entities)]
        return len(written("csv", [from_words([Example(words, mentions)], Status.CONFIRMED)]))

    assert size(2000) < 2.1 * size(1000)


def test_a_text_with_nul_is_read_back_from_brat():
    (back,) = parse("out.zip", written("brat", [document("A\0b took [zinc|Drug].")]))
    assert marked(back) == "A\ufffdb took [zinc|Drug]."


def test_parquet_takes_any_columns():
    rows = [
        {"text": "a", "id": 1, "mixed": 1, "meta": {}},
        {"text": "b", "id": 2, "mixed": "two", "late": [1.5], "spans": [[0, 1, "X"]]},
    ]
    documents = parse("a.jsonl", "\n".join(map(json.dumps, rows)))
    first, second = parse("a.parquet", written("parquet", documents, notes := Notes()))
    assert (first.unseen, marked(second), second.confirmed) == (True, "[b|X]", True)
    assert second.columns == {"id": 2, "mixed": "two", "meta": None, "late": [1.5]}
    assert list(notes) == ["Columns with values of several kinds, written as text: 2"]
