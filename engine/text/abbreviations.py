"""Abbreviations that a text defines, by the algorithm of Schwartz and Hearst (2003)."""

import re
from collections.abc import Mapping

_IN_BRACKETS = re.compile(r"\(\s?(\w[^\s(),;]{1,9}(?: [^\s(),;]{1,4})?)\s?[),;]")
_CLAUSE_END = re.compile(r"[.;:!?] |[()\n]")
_WORD_START = re.compile(r"(?<!\S)\S")
_INITIAL = re.compile(r"(?<![\w'’])\w")
_WORD = re.compile(r"\w+")
_LONGEST = 150
_MOST_UNUSED_WORDS = 3  # with more, any clause before a name in brackets would do


def defined_in(text: str) -> dict[str, str]:
    """The long form of each short one, from the first place that gives both."""
    found: dict[str, str] = {}
    for match in _IN_BRACKETS.finditer(text):
        short = match[1]
        if short not in found and short != short.lower():
            before = text[max(0, match.start() - _LONGEST) : match.start()]
            if long := _long_form(short, _CLAUSE_END.split(before)[-1].rstrip()):
                found[short] = long
    return found


def spelled_out(text: str, definitions: Mapping[str, str]) -> str:
    """With each short form in it replaced by its long one."""
    if not definitions:
        return text
    return definitions.get(text) or _WORD.sub(lambda word: definitions.get(word[0], word[0]), text)


def _long_form(short: str, before: str) -> str | None:
    """The shortest end of `before` with the short form's letters in order, from a word's start."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    starts = [word.start() for word in _WORD_START.finditer(before)]
    if len(letters) < 2 or not starts:
        return None
    near = before[starts[-min(len(letters) + 5, 2 * len(letters), len(starts))] :]
    if initials := _by_initials(letters, near):
        return initials
    folded, place = "".join(c.lower()[0] for c in near), len(near)
    for letter in reversed(letters[1:]):
        if (place := folded.rfind(letter, 0, place)) < 0:
            return None
    while (place := folded.rfind(letters[0], 0, place)) > 0 and folded[place - 1].isalnum():
        pass
    long = near[place:]
    fits = len(long) > len(short) + 2 and len(long.split()) <= len(letters) + _MOST_UNUSED_WORDS
    return long if place >= 0 and fits and short not in long else None


def _by_initials(letters: list[str], near: str) -> str | None:
    """Or "attenuated adenomatous polyposis coli (AAPC)" would lose its first word."""
    initials = list(_INITIAL.finditer(near))[-len(letters) :]
    fits = [initial[0].lower() for initial in initials] == letters
    return near[initials[0].start() :] if fits else None
