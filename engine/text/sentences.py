"""Where sentences start: by sentencex for full stops, and by the layout for headings and lists."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import sentencex

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import Extent

ENGLISH = "en"

_CODE = re.compile(r"([a-z]{2,3})([-_][a-z0-9]{2,8})*")
# Those of citations and papers, which sentencex lacks.
_ABBREVIATION = re.compile(
    r"(?i)\b(supp|cir|app|stat|cf|et al|figs?|eq|approx|ca|resp|vol|pp|para"
    r"|mio|mrd|bzw|vgl|ggf)\.\Z"
)
_MONSIEUR = re.compile(r"(?<!\w)MM?\.\Z")
_LETTER_IN_A_SENTENCE = re.compile(r"\s[^\W\d]\. [^\W\d]")  # as in the Polish "1999 r. wyjechał"
_SPLIT_NUMBER = re.compile(r"\d \. \d")  # "p < 0 . 05", in text that was once cut into words
_ITEM_NUMBER = re.compile(r"(?<!\S)[-•⁃]?(\d{1,3})\.\s*\Z")
_AFTER_BRACKETS = re.compile(r"(?<=[.!?][)\]] )(?=[A-Z])")
# sentencex takes the unit in "2 g. She" for an initial. Not so "v.", or the letter of a list item.
_AFTER_LETTER = re.compile(r"(?<=\w [a-uw-z]\. )(?=[A-Z][a-z])")
_NO_GAP = re.compile(r"[!?][!-@\[-~]")  # as in an address, or in code
_QUOTES, _LONG_QUOTATION = re.compile(r"[“„«‘]|(?<!\S)[\"']"), 400
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
_LINE = re.compile(r"\S[^\r\n]*")
# A line shorter than this was ended on purpose; a longer one may only have been wrapped.
_WRAPPED_LINE = 50
# sentencex takes time that grows with the square of a long list.
_BLOCK = re.compile(r".{1,20000}(?:\n|\Z)|.{1,20000}", re.DOTALL)


def language_code(typed: str) -> str:
    """Such as "de", from "DE" or "de-CH"."""
    if found := _CODE.fullmatch(typed.strip().lower()):
        return found[1]
    raise SpanseedError(f"“{typed}” is no language code such as en, de or fr.")


def sentence_starts(text: str, words: Sequence[Extent], language: str) -> list[int]:
    """The number of each word that opens a sentence, the first included."""
    offsets = {0, *_after_stops(text, language), *_after_lines(text)}
    if language == ENGLISH:
        offsets.update(found.start() for found in _AFTER_LETTER.finditer(text))
    return sorted({bisect_left(words, (offset, 0)) for offset in offsets} - {len(words)})


def _after_stops(text: str, language: str) -> Iterator[int]:
    item = 0  # the number of the last list item
    for block in _BLOCK.finditer(text):
        end = block.start()
        for piece in _pieces(block[0], language):
            start, end, words = end, end + len(piece), piece.rstrip()
            last = start + len(words)
            # A list item's number belongs to what follows it.
            number = _ITEM_NUMBER.search(words, max(0, len(words) - 6))
            if number and (not words[: number.start()].strip() or int(number[1]) == item + 1 > 1):
                item = int(number[1])
                yield start + number.start()
            elif end < block.end() or words.endswith((".", "!", "?")):
                item *= "\n" not in piece
                is_abbreviation = _is_abbreviation(text, last, language)
                is_number = _SPLIT_NUMBER.match(text, max(0, last - 3))
                if not (is_abbreviation or is_number or _NO_GAP.match(text, max(0, last - 1))):
                    yield end


def _is_abbreviation(text: str, end: int, language: str) -> bool:
    start = max(0, end - 8)
    if _ABBREVIATION.search(text, start, end):
        return True
    if language == "fr" and _MONSIEUR.search(text, start, end):
        return True
    letter = language != ENGLISH and _LETTER_IN_A_SENTENCE.match(text, max(0, end - 3))
    return bool(letter and letter[0][-1].islower())


def _pieces(text: str, language: str) -> Iterator[str]:
    """sentencex never cuts inside quotes, however many sentences those hold, or after brackets."""
    for piece in sentencex.segment(language, text):
        if len(piece) >= _LONG_QUOTATION:
            bare = sentencex.segment(language, _QUOTES.sub(" ", piece))
            ends = accumulate(map(len, bare), initial=0)
            yield from (piece[start:end] for start, end in pairwise(ends))
        elif piece[0] in "([":
            yield from _AFTER_BRACKETS.split(piece)
        else:
            yield piece


def _after_lines(text: str) -> Iterator[int]:
    start = end = 0
    for line in _LINE.finditer(text):
        is_short = end - start < _WRAPPED_LINE and not line[0][0].islower()
        if is_short or _BLANK_LINE.search(text, end, line.start()):
            yield line.start()
        start, end = line.start(), line.start() + len(line[0].rstrip())
    yield from (page.end() for page in re.finditer("[\f\u2029]", text))
