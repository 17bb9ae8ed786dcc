import socket

import pytest

from spanseed.engine.errors import SpanseedError
from spanseed.workflows.projects import wikipedia
from spanseed.workflows.projects.wikipedia import Article, Choices, look_up
from tests.mediawiki import DRUG


@pytest.mark.parametrize("name", ["Drug", "drug", "DRUG", "Medicine", "Drug|"])
def test_the_first_sentence_and_its_source(wiki, name):
    assert look_up(name, "en") == Article("Drug", DRUG, "https://en.wikipedia.org/wiki/Drug")


def test_empty_brackets_go_and_abbreviations_do_not_end_the_sentence(wiki):
    sentence = look_up("Side_Effect", "en").sentence
    assert sentence == "A side effect is an unintended effect, e.g. a rash."


def test_another_language(wiki):
    assert look_up("Drug", "de").sentence == "Drug ist das englische Wort für Arzneimittel."


def test_ambiguous_and_missing_titles_offer_choices(wiki):
    assert look_up("Mercury", "en") == Choices(True, ["Mercury (element)", "Mercury (planet)"])
    assert look_up("Drugz", "en") == Choices(False, ["Drug"])
    assert look_up("Xyzzy", "en") == Choices(False, [])


def test_a_language_cannot_name_another_host(wiki):
    with pytest.raises(SpanseedError, match="Unknown language"):
        look_up("Drug", "localhost/")
    assert wiki.requests == []


@pytest.mark.parametrize(
    "canned", [(429, ""), (503, ""), (200, "<html>"), (200, '{"error": {"code": "maxlag"}}')]
)
def test_a_bad_answer_is_reported_and_not_retried(wiki, canned):
    wiki.canned = canned
    with pytest.raises(SpanseedError, match="Type a description yourself"):
        look_up("Drug", "en")
    assert len(wiki.requests) == 1


def test_a_silent_server_is_given_up(wiki, monkeypatch):
    monkeypatch.setattr(wikipedia, "_DEADLINE_SECONDS", 0.2)
    wiki.gate.clear()
    with pytest.raises(SpanseedError, match="did not answer"):
        look_up("Drug", "en")


def test_offline(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(wikipedia.MIRROR_VARIABLE, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SpanseedError, match="offline"):
            look_up("Drug", "en")


def test_a_proxy_that_cannot_be_used_is_like_being_offline(monkeypatch):
    monkeypatch.setenv("https_proxy", "unknown://127.0.0.1:1")
    with pytest.raises(SpanseedError, match="offline"):
        look_up("Drug", "en")


@pytest.mark.parametrize(("status", "cause"), [(403, "refused"), (429, "too many requests")])
def test_a_refusal_is_not_called_offline(wiki, status, cause):
    wiki.canned = (status, "")
    with pytest.raises(SpanseedError, match=cause):
        look_up("Drug", "en")


def test_switched_off_nothing_is_sent(wiki, project, monkeypatch):
    monkeypatch.setenv(wikipedia.SWITCH_VARIABLE, "off")
    with pytest.raises(SpanseedError, match="switched off"):
        look_up("Drug", "en")
    assert (wiki.requests, wikipedia.language_of(project)) == ([], wikipedia.OFF)
