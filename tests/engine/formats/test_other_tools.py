"""Other people's files: read right, or refused by name."""

import io
import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from spanseed.engine import formats
from spanseed.engine.errors import SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Status
from tests.helpers import document, marked, parse, written, zipped

SAMPLES = Path(__file__).parents[2] / "samples" / "other-tools"
CASES = json.loads((SAMPLES / "cases.json").read_bytes())
TOOK = "Took [folic acid|Drug]"
WORDS = ["Took", "folic", "acid"]
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.2\n#T_SP=webanno.custom.{}\n\n#Text=Took folic acid\n"
    "1-1\t0-4\tTook\t_\t_\n1-2\t5-10\tfolic\ttrue[1]\tDrug[1]\n1-3\t11-15\tacid\ttrue[1]\tDrug[1]\n"
)


TAGGED = [["Took", "O"], ["folic", "B-Drug"], ["acid", "I-Drug"]]


def table(header, first):
    return header + "".join(f"{first},{word},{tag}\n" for word, tag in TAGGED)


def workbook(text):
    made, stream = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        made.active.append(line.split(","))
    made.save(stream)
    return stream.getvalue()


def conllu(*misc, ids="123", words=WORDS):
    rows = zip(ids, words, misc, strict=True)
    return "".join(f"{n}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t{own}\n" for n, word, own in rows) + "\n"


def row(**fields):
    return json.dumps(fields)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_samples(case):
    options = ReadOptions(language=case.get("options", [None, None])[1])
    documents = formats.read(SAMPLES / case["file"], options, Notes())
    if "error_mentions" in case:
        with pytest.raises(SpanseedError, match=case["error_mentions"]):
            list(documents)
        return
    documents = list(documents)
    assert [[d.text[s.start : s.end], s.label] for d in documents for s in d.spans] == case[
        "entities"
    ]
    for piece in case.get("text_contains", []):
        assert any(piece in made.text for made in documents)
    found = {
        "sentences": sum(len(made.sentences) for made in documents),
        "confirmed": sum(made.confirmed for made in documents),
        "inner": [
            [s["text"], s["label"]] for d in documents for s in d.columns.get("spans_left_out", ())
        ],
    }
    assert {key: found[key] for key in found if key in case} == {
        k: case[k] for k in found if k in case
    }


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.iob", "Took|VBD|O folic|JJ|B-Drug acid|NN|I-Drug\n", {}),
        ("a.txt", "Took O\nfolic Drug_B\nacid Drug_I\n", {}),
        ("a.csv", table("Sentence,Word,Entity\n", "1"), {}),
        ("a.csv", table("sentence_id,text,label\n", "1"), {}),
        ("a.csv", table("sentence_id,token,gold\n", "1"), {}),
        ("a.csv", table("tag,word,entity\n", "NN"), {}),
        ("a.csv", table("", "doc1"), {}),
        pytest.param("a.xlsx", workbook(table("Sentence,Word,Tag\n", "1")), {}, id="xlsx"),
        ("a.conllu", conllu("NE=O", "NE=Drug-B", "NE=Drug-I"), {}),
        ("a.conllu", conllu("NE=0", "NE=B-Drug", "NE=I-Drug"), {}),
        ("a.conllu", conllu("Gloss=B-52", "NE=Drug_1|Gloss=x", "NE=Drug_1"), {}),
        ("a.conllu", conllu("Chunk=B-VP", "Chunk=B-NP|NE=B-Drug", "Chunk=I-NP|NE=I-Drug"), {}),
        ("a.conllu", conllu("_", "EntType=Drug", "EntType=Drug"), {}),
        ("a.conllu", conllu("_", "NE=B-Drug", "_", "_", ids=["1", "2-3", "2", "3"], words=["Took", "both", *WORDS[1:]]), {}),
        ("a.tsv", WEBANNO.replace("webanno.", "").format("Med|negated|label"), {}),
        ("a.testb", "Took O\nfolic B-Drug\nacid I-Drug\n", {}),
        ("a.conll", "Took 0\nfolic B-Drug\nacid I-Drug\n", {}),
        ("a.conll", "Took O B-X\nfolic B-Drug O\nacid I-Drug O\n", {"tags": "2"}),
        ("a.txt", row(text="Took folic acid", spans=[[5, 15, "Drug"]]), {}),
        ("a.jsonl", row(tokens=WORDS, tags=["VBD", "JJ", "NN"], bio=["O", "B-Drug", "I-Drug"]), {}),
        ("a.jsonl", row(tokens=WORDS, ner_tags=["0", "Drug", "Drug"]), {}),
        ("a.jsonl", row(tokens=WORDS, ner=[[1, 2, "Drug"]]), {"offsets": "words-inclusive"}),
        ("a.jsonl", row(text="Took folic acid", entities=[[1, 3, "Drug"]]), {"offsets": "words"}),
        ("a.jsonl", json.dumps(["Took folic acid", {"entities": [[5, 15, "Drug"]]}]), {}),
        ("a.json", row(text="Took folic acid", meds=[{"start": 5, "end": 15, "labels": ["Drug"]}]), {}),
        ("a.json", row(paragraphs=[{"sentences": [{"tokens": [{"orth": w, "ner": t} for w, t in zip(WORDS, ["O", "B-Drug", "L-Drug"], strict=True)]}]}]), {}),
        ("a.csv", "text,marks\nTook folic acid,\"[(5, 15, 'Drug')]\"\n", {}),
        ("a.csv", f'tokens,ner_tags\n"{WORDS}","{[0, 1, 2]}"\n', {"tag_names": ("O", "B-Drug", "I-Drug")}),
        ("a.csv", "tokens,ner_tags\n['Took' 'folic' 'acid'],['O' 'B-Drug' 'I-Drug']\n", {}),
        ("a.csv", "text,labels\nTook folic acid,0 1 2\n", {"tag_names": ("O", "B-Drug", "I-Drug")}),
        ("a.csv", "text,gold\nTook folic acid,\"{'entities': [(5, 15, 'Drug')]}\"\n", {}),
        ("a.conll", "Took O\nfolic Drug-I\nacid Drug-I\n", {}),
        ("a.conll", "Took -\nfolic B-Drug\nacid I-Drug\n", {}),
        ("a.conll", "Took\tO\nfolic\tB-Drug\nacid\tI-Drug\n\tO\n", {}),
        ("a.txt", "Took|O folic|Drug-B acid|Drug-I\n", {}),
        ("a.jsonl", row(text="Took folic acid", entities=[{"startIndex": 5, "endIndex": 15, "entity_type": "Drug"}]), {}),
        ("a.jsonl", row(text="Took folic acid", entities=[[5, 15, "Drug"]], predicted=[[0, 4, "X"]]), {}),
        ("a.json", row(classes=["Drug"], annotations=[["Took folic acid", {"entities": [[5, 15, "Drug"]]}], None]), {}),
        ("a.csv", "sentence,word,tag\nTook folic acid,Took,O\nTook folic acid,folic,B-Drug\nTook folic acid,acid,I-Drug\n", {}),
        ("a.csv", "word,tag,note\nTook,O,a\tb\nfolic,B-Drug,\nacid,I-Drug,\n", {}),
        ("a.txt", "1|t|Took  \n1|a|folic acid  \n1\t5\t15\tfolic acid\tDrug\n", {}),
        ("a.tsv", WEBANNO.format("Med|negated|drugType"), {}),
        ("a.tsv", WEBANNO.format("Med|negated|kind"), {"tags": "Med.kind"}),
        ("a.tsv", WEBANNO.format("Drug|negated|kind"), {"tags": "Drug.negated"}),
        ("a.tsv", "sentence\tword_labels\nTook folic acid\tO,B-Drug,I-Drug\n", {}),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.2\n#T_SP=x.pos.POS|PosValue\n#T_SP=webanno.custom.Drug|\n\n#Text=Took folic acid\n1-1\t0-4\tTook\tV\t_\n1-2\t5-10\tfolic\tA\t*[1]\n1-3\t11-15\tacid\tN\t*[1]\n", {}),
    ],
    ids=lambda value: str(value)[:24],
)  # fmt: skip
def test_other_shapes_of_the_same_labels(name, content, options):
    assert [marked(made) for made in parse(name, content, **options)] == [TOOK]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Write O\nto O\na@b.org E-mail\n", "Write to [a@b.org|E-mail]"),
        ("a@b.org E-mail\nor O\nAnn Name\n", "[a@b.org|E-mail] or [Ann|Name]"),
        ("New I-LOC\nYork E-LOC\nand O\nRome E-LOC\n", "[New York|LOC] and [Rome|LOC]"),
        ("Ann/PERSON left/O for/O Rome/CITY ./O\n", "[Ann|PERSON] left for [Rome|CITY] ."),
    ],
)
def test_a_bare_name_is_not_taken_for_a_prefix(content, expected):
    assert [marked(made) for made in parse("a.conll", content)] == [expected]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "The DT B-NP\ncat NN I-NP\nsat VBD B-VP\n", "syntax.*--tags"),
        ("a.jsonl", row(tokens=WORDS, tags=["VBD", "JJ", "NNP"]), '"tags" holds syntax.*--tags'),
        ("a.jsonl", row(tokens=WORDS, ner=[[1, 2, "Drug"]]), "--offsets words-inclusive"),
        ("a.jsonl", row(text="Took folic acid", entities=[[1, 3, "Drug"]]), "count words.*--offsets"),
        ("a.jsonl", row(text="Took zinc", entities=[{"text": "zinc", "label": "Drug"}]), '"entities".*--tags none'),
        ("a.jsonl", row(text="Took zinc", meta={"gold": [[5, 9, "Drug"]]}), '"meta".*--tags none'),
        ("a.csv", "text,start,end,label\nTook zinc,5,9,Drug\n", "line 2: .*--tags none"),
        ("a.csv", "text,labels\nTook zinc today,O B-Drug\n", "line 2: .*one tag for each"),
        ("a.txt", "Took <START:Drug> zinc <END> today .\n", "OpenNLP.*--tags none"),
        ("a.txt", 'Met <ENAMEX TYPE="PERSON">Ann</ENAMEX> today.\n', "MUC.*--tags none"),
        ("a.txt", "Took folic acid\tO B-Drug I-Drug\n", "after a tab.*--tags none"),
        ("a.txt", "Took 0\nfolic 1\nacid 2\n\nShe 0\nslept 0\n", "numbers.*--tags none"),
        ("a.txt", "Met <PERSON>Ann</PERSON> today.\n", "in the text.*--tags none"),
        ("a.txt", "Took folic/B-Drug acid/I-Drug today\n", "some words only"),
        ("a.txt", "She_O took_O it_O\n", "after a _"),
        ("a.txt", "Took zinc\nO B-Drug\n", "lines of their own"),
        ("a.csv", "text,annotation\nTook zinc,O DRUG\n", '"annotation".*--tags'),
        ("a.csv", "text,start_char,end_char,label\nTook zinc,5,9,Drug\n", "row for each entity"),
        ("a.jsonl", row(text="Took zinc", mask='[{"start": 5, "end": 9, "label": "Drug"}]'), '"mask"'),
        ("a.jsonl", row(text="Took zinc", labels=[{"span": [5, 9], "type": "Drug"}]), '"labels"'),
        ("a.jsonl", row(text="Took zinc", x=[{"offset": 5, "length": 4, "category": "Drug"}]), '"x"'),
        ("a.jsonl", row(text="Took zinc", tags=[["Drug", 5, 9]]), '"tags"'),
        ("a.conll", "Took O\nwar B-Drug\n##far X\n##in X\n", "pieces of words.*--tags none"),
        ("a.iob", "Took|O war|B-Drug ##far|X ##in|X\n", "pieces of words.*--tags none"),
        ("a.jsonl", row(tokens=["Took", "war", "##farin"], tags=["O", "B-Drug", "X"]), "pieces of words"),
        ("a.conllu", conllu("_", "NER=B-Drug", "NER=X", words=["Took", "war", "##farin"]), "pieces of words.*--tags none"),
        ("a.iob", "The|B-NP cat|I-NP sat|B-VP\n", "syntax.*--tags none"),
        ("a.jsonl", row(text="Took zinc", entities={"Drug": ["zinc"]}), '"entities".*--tags none'),
        ("a.tsv", WEBANNO.format("Med|negated|kind"), "--tags Med.negated or Med.kind"),
        ("a.conllu", "1\tAnn\t_\t_\t_\t_\t0\troot\t_\tEntity=(1-person)\n\n", "brackets.*--tags none"),
    ],
    ids=lambda value: str(value)[:24],
)  # fmt: skip
def test_labels_that_are_not_read_are_refused_with_a_way_out(name, content, message):
    with pytest.raises(SpanseedError, match=message):
        parse(name, content)
    assert all(made.unseen for made in parse(name, content, tags="none"))


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"label": "URGENT", "_view_id": "classification"}, Status.UNSEEN),
        ({"accept": ["URGENT"]}, Status.UNSEEN),
        ({"label": "URGENT", "spans": []}, Status.UNSEEN),
        ({"label": "URGENT", "spans": [], "tokens": [{"text": "Took"}]}, Status.CONFIRMED),
        ({"spans": []}, Status.CONFIRMED),
        ({"_view_id": "ner_manual"}, Status.CONFIRMED),
        ({"_view_id": "ner", "spans": [[5, 9, "Drug"]]}, Status.DRAFT),
    ],
)
def test_a_prodigy_answer_confirms_only_what_was_asked(fields, status):
    (made,) = parse("a.jsonl", row(text="Took zinc", answer="accept", **fields))
    assert made.sentences[0].status is status


@pytest.mark.parametrize(
    "rows",
    [
        [row(text="Took zinc", label=["URGENT"]), row(text="Took iron", label=[])],
        [row(data={"text": "Took zinc"}, annotations=[{"result": [{"type": "choices", "value": {"choices": ["URGENT"]}}]}])],
    ],
    ids=["doccano", "Label Studio"],
)  # fmt: skip
def test_a_class_of_a_whole_text_says_nothing_of_its_entities(rows):
    assert [made.unseen for made in parse("a.jsonl", "\n".join(rows))] == [True] * len(rows)


def test_one_row_that_fits_characters_does_not_hide_that_a_file_counts_words():
    rows = [row(text=text, entities=[[0, 1, "X"]]) for text in ("A b", "Zinc helps")]
    with pytest.raises(SpanseedError, match="count words"):
        parse("a.jsonl", "\n".join(rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,labels\nTook zinc,O B-Drug\n"),
        ("a.conllu", "1\tAnn\t_\t_\t_\t_\t0\troot\t_\tNER=B-PER\n\n"),
    ],
)
def test_tags_that_are_asked_for_must_be_there(name, content):
    with pytest.raises(SpanseedError, match="“gold”"):
        parse(name, content, tags="gold")


def test_a_row_that_sums_up_words_is_no_word():
    rows = [("1-2", "zum", "_"), ("1", "zu", "O"), ("2", "dem", "O"), ("3", "Rhein", "B-LOC")]
    content = "".join("\t".join([n, word, *"_" * 8, tag]) + "\n" for n, word, tag in rows)
    assert list(map(marked, parse("a.conll", content))) == ["zu dem [Rhein|LOC]"]


def test_pubtator_may_quote_a_mention_without_its_quote_marks():
    (made,) = parse("a.txt", '1|t|The "red" rash\n1|a|None.\n1\t5\t14\tred  rash\tSign\t-\n')
    assert marked(made).startswith('The "[red" rash|Sign]')


def test_a_text_that_no_doccano_member_labelled_comes_once_unconfirmed():
    empty = row(id=1, text="Took zinc", label=[])
    (made,) = parse("a.zip", zipped({"ann.jsonl": empty, "bo.jsonl": empty}))
    assert made.unseen


def test_doccano_gets_utf16_and_the_same_keys_in_every_row():
    documents = [document("💊 [zinc|Drug]"), replace(document("[iron|Drug]"), excerpt_start=3)]
    data = written("doccano", documents)
    first, second = map(json.loads, data.splitlines())
    assert (first["label"], first.keys()) == ([[3, 7, "Drug"]], second.keys())
    assert list(map(marked, parse("a.jsonl", data))) == list(map(marked, documents))


def test_brat_gets_names_that_it_leaves_alone_and_we_get_ours_back():
    made = document("[a|Médicament] [b|Dose/route] [c|药] [d|病]")
    data = written("brat", [made])
    names = ZipFile(io.BytesIO(data)).read("annotation.conf").decode().split()[1:5]
    assert names == ["Dose_route", "Medicament", "Type", "Type_2"]
    assert list(map(marked, parse("a.zip", data))) == [marked(made)]


def test_spacy_reads_our_conll_and_we_read_its_files():
    from spacy.tokens import DocBin
    from spacy.training.converters import conll_ner_to_docs

    docs = list(conll_ner_to_docs(written("conll", [document(TOOK)]).decode(), no_print=True))
    assert [(ent.text, ent.label_) for ent in docs[0].ents] == [("folic acid", "Drug")]
    (made,) = parse("a.spacy", DocBin(docs=docs).to_bytes())
    assert (marked(made).strip(), made.confirmed) == (TOOK, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,tags\nzinc 5,DRUG DOSE\nno tin,O DRUG\n"),
        ("a.txt", "zinc/DRUG 5/DOSE\nno/O tin/DRUG\n"),
        ("a.jsonl", row(tokens=["zinc", "5"], tags=["B-DRUG", "DOSE"]) + "\n" + row(tokens=["no", "tin"], tags=["O", "I-DRUG"])),
    ],
)  # fmt: skip
def test_the_whole_file_says_how_a_row_is_tagged(name, content):
    assert list(map(marked, parse(name, content))) == ["[zinc|DRUG] [5|DOSE]", "no [tin|DRUG]"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "1|t|Zinc.\n1|a|It helps.\n"),
        ("a.zip", zipped({"unknown.jsonl": row(id=1, text="Zinc.", label=[])})),
        ("a.jsonl", row(text="Zinc.", answer="accept", _view_id="classification", spans=[[0, 4, "NEWS"]])),
        ("a.jsonl", row(text="Zinc.", answer="accept", _view_id="blocks", accept=["a"])),
        ("a.jsonl", row(text="Zinc.", answer="accept", _view_id="review", view_id="choice")),
    ],
    ids=["pubtator", "doccano", "classification", "blocks", "review"],
)  # fmt: skip
def test_text_that_nobody_labelled_stays_unconfirmed(name, content):
    (made,) = parse(name, content)
    assert (made.confirmed, list(made.spans)) == (False, [])


def test_numbers_that_are_taken_off_tags_are_counted():
    parse("a.conllu", conllu("_", "NE=Grade_1", "NE=Grade_2"), notes := Notes())
    assert notes.counts == {"Tags such as Grade_1 whose number was left out of the type": 2}
