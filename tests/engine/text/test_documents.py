from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Span
from spanseed.engine.text.documents import from_text
from spanseed.engine.text.tokenize import MAX_SENTENCE_WORDS, spaced, split_words
from tests.helpers import document
from tests.strategies import labelled_texts


def sentences_of(made):
    return [made.text[s.start : s.end] for s in made.sentences]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("IL-2 (2.5 mg/kg),1,000", "IL - 2 ( 2.5 mg / kg ) , 1,000"),
        ("the U.S. e.g. O'Brien", "the U.S. e.g. O ' Brien"),
        ("服用布洛芬200mg", "服 用 布 洛 芬 200mg"),
        ("cafe\u0301 हिन्दी", "cafe\u0301 हिन्दी"),
        ("👩🏽\u200d⚕️🇳🇴🇸🇪ok", "👩🏽\u200d⚕️ 🇳🇴 🇸🇪 ok"),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in split_words(text)] == words.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Okafor gave 2.5 mg, e.g. at night.", "Was it enough?", "No."],
        ["She lacked vitamin D.", "It was replaced by J. Smith."],
        ["she had e. coli.", "it went away."],
        ["He left the U.S.", "Then the U.S. Army called."],
        ['He said "Stop."', "(We did.)", "See Fig. 3 and No. 4 for E. coli."],
        ["See Harlow v. Brandt, 412 F. Supp. 2d 118.", "Acme Corp. Holdings met Sen. Ray."],
        ["The dose went up to 2 g.", "She saw ![a](b.png) at c.org/?q=1 then."],
        ["1. Stop it.", "2. Call the ward."],
        ["Բարև ձեզ։", "Ինչպես եք։"],
        ["He wrote: “It is so.", *["It was so before."] * 30, "It stays so.”", "We agree."],
        ["Tokenised text ( p < 0 . 05 ) ends so .", "And goes on ."],
    ],
)
def test_sentences(sentences):
    assert sentences_of(from_text(" ".join(sentences))) == sentences


def test_the_language_decides():
    sentences = ["Am 14. März kamen 3 Mio. Euro.", "Das war z. B. gut."]
    assert sentences_of(from_text(" ".join(sentences), language="de")) == sentences


def test_chinese_sentences_need_no_space():
    assert sentences_of(from_text("他说：“好。”她走了！")) == ["他说：“好。”", "她走了！"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_heading_ends_at_its_line_but_a_wrapped_line_goes_on(newline):
    wrapped = f"This line is long enough to have been wrapped before the word{newline}Monday."
    text = newline.join(["Summary", wrapped, "", "no capital here"])
    assert sentences_of(from_text(text)) == ["Summary", wrapped, "no capital here"]


def test_text_without_full_stops_is_cut_to_screen_size():
    lengths = [len(s.words) for s in from_text("word " * (2 * MAX_SENTENCE_WORDS + 1)).sentences]
    assert lengths == [MAX_SENTENCE_WORDS, MAX_SENTENCE_WORDS, 1]


def test_words_and_sentences_give_way_to_spans():
    made = document("Non[aspirin|Drug] from [Acme Inc. Labs|Maker] helped.")
    (sentence,) = made.sentences
    assert made.words_of(sentence)[:2] == ("Non", "aspirin")


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([Span(4, 99, "A")], "does not fit"),
        ([Span(2, 2, "A")], "does not fit"),
        ([Span(4, 5, "A")], "white space"),
    ],
)
def test_impossible_spans_are_refused(spans, cause):
    with pytest.raises(SpanseedError, match=cause):
        from_text("Took aspirin", spans)


@given(st.text())
def test_every_visible_character_is_in_exactly_one_word(text):
    words = [word for sentence in from_text(text).sentences for word in sentence.words]
    assert "".join(text[start:end] for start, end in words) == "".join(text.split())
    assert all(left[1] <= right[0] for left, right in pairwise(words))


@given(labelled_texts())
def test_spans_survive_the_trip_through_word_numbers(labelled):
    text, spans = labelled
    made = from_text(text, spans)
    assert made.spans == spans
    assert all(s.with_mentions(s.mentions, s.status) == s for s in made.sentences)


@given(st.lists(st.sampled_from([*map(chr, range(128)), *"AU.1, " * 20, "e.g.", "x" * 150])))
def test_ascii_is_cut_as_any_other_text(bits):
    text = "".join(bits)
    assert split_words(text) == split_words(f"{text} é")[:-1]
    assert spaced(text) == spaced(f"{text}é")[:-1]
