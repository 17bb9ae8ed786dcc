from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.records import Mention, Prediction, Term
from spanseed.engine.text.phrase_matcher import PhraseMatcher, phrase_key
from spanseed.engine.text.phrase_memory import PhraseMemory
from tests.helpers import example

WORDS = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=3).map(tuple)


def recalled(memory, text):
    words = example(text).words
    return [(" ".join(words[m.start : m.end]), m.label) for m in memory.recall(words)]


@given(st.sets(WORDS, max_size=5), st.lists(st.sampled_from(["a", "b", "ab"]), max_size=10))
def test_phrases_finds_what_a_plain_scan_finds(phrases, words):
    expected, start = [], 0
    while start < len(words):
        fitting = [len(p) for p in phrases if tuple(words[start : start + len(p)]) == p]
        expected += [(start, start + max(fitting))] if fitting else []
        start += max(fitting, default=1)
    found = PhraseMatcher(map(phrase_key, phrases)).find(words)
    assert [(start, end) for start, end, _ in found] == expected


def test_letter_case_is_ignored_but_for_short_acronyms():
    memory = PhraseMemory.of([example("[Folic acid|Drug] in [ALL|Disease]")], [])
    assert recalled(memory, "all took FOLIC ACID for ALL") == [
        ("FOLIC ACID", "Drug"),
        ("ALL", "Disease"),
    ]


def test_a_term_that_is_mostly_left_unmarked_is_not_recalled():
    labelled, passed = example("Took [lead|Drug]"), example("They lead")
    assert recalled(PhraseMemory.of([labelled, passed, passed], []), "lead") == []
    unchecked = replace(passed, unchecked=frozenset({"Drug"}))
    assert recalled(PhraseMemory.of([labelled, unchecked, unchecked], []), "lead") == [
        ("lead", "Drug")
    ]


def test_rejected_guesses_go_and_listed_terms_come():
    memory = PhraseMemory.of([], [Term(("water",), None), Term(("St. John's wort",), "Drug")])
    words = example("water and St. John's wort").words
    guess = Prediction((Mention(0, 1, "Drug", 0.9),), 0.9, 0.1)
    (mention,) = memory.amend(words, guess, memory.recall(words)).mentions
    assert (mention.start, mention.end, mention.label) == (2, len(words), "Drug")
