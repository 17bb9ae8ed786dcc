"""Finding the text that two people's files share, however each is ordered, spaced and cut."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from spanseed.engine.evaluation.agreement import Double
from spanseed.engine.io.warnings import Notes
from spanseed.engine.records import Document, Example, Mention, Status
from spanseed.engine.text.tag_schemes import name_key


class _Sentence(NamedTuple):
    text: str  # with no white space, which is what the offsets count in
    edges: list[int]  # of its words
    mentions: list[Mention]
    confirmed: bool


@dataclass(frozen=True)
class _Labelling:
    name: str
    documents: dict[tuple[str, int], list[_Sentence]]  # by text, and which copy of that it is


def doubles_of(people: Sequence[tuple[str, Iterable[Document]]], notes: Notes) -> list[Double]:
    """Only sentences that both confirmed. Types are matched in any letter case."""
    names: dict[str, str] = {}
    labellings = [_labelling(name, documents, names) for name, documents in people]
    found = []
    for first, second in combinations(labellings, 2):
        shared = [
            Double(key, (first.name, second.name), *both) for key, both in _shared(first, second)
        ]
        found += shared
        done = (s.confirmed for one in (first, second) for d in one.documents.values() for s in d)
        notes.at = None
        notes.add("Sentences that only one of a pair finished, left out", _unshared(done, shared))
    return found


def _unshared(done: Iterable[bool], shared: Sequence[Double]) -> int:
    return max(0, sum(done) - 2 * len(shared))


def _labelling(name: str, documents: Iterable[Document], names: dict[str, str]) -> _Labelling:
    def squeezed(document: Document) -> Iterator[_Sentence]:
        for sentence in document.sentences:
            words = ["".join(word.split()) for word in document.words_of(sentence)]
            edges = list(accumulate(map(len, words), initial=0))
            mentions = [
                Mention(edges[m.start], edges[m.end], names.setdefault(name_key(m.label), m.label))
                for m in sentence.mentions
            ]
            yield _Sentence("".join(words), edges, mentions, sentence.status is Status.CONFIRMED)

    return _Labelling(name, _numbered(list(squeezed(document)) for document in documents))


def _numbered(runs: Iterable[list[_Sentence]]) -> dict[tuple[str, int], list[_Sentence]]:
    found, copies = {}, Counter[str]()
    for run in runs:
        copies[text := "".join(sentence.text for sentence in run)] += 1
        found[text, copies[text]] = run
    return found


def _shared(first: _Labelling, second: _Labelling) -> Iterator[tuple[Hashable, list[Example]]]:
    """Whole documents are matched first, and then what is left, sentence by sentence."""
    whole = first.documents.keys() & second.documents.keys()
    rests = [
        _numbered(
            [s]
            for key, run in one.documents.items()
            if key not in whole
            for s in run
            if s.confirmed
        )
        for one in (first, second)
    ]
    for ours, theirs in ((first.documents, second.documents), rests):
        for key in filter(theirs.__contains__, ours):
            for start, runs in _between_common_cuts(ours[key], theirs[key]):
                if all(sentence.confirmed for run in runs for sentence in run):
                    yield (ours is rests[0], key, start), _on_common_words(runs)


def _between_common_cuts(*sides: list[_Sentence]) -> Iterator[tuple[int, list[list[_Sentence]]]]:
    cuts = [list(accumulate((len(s.text) for s in side), initial=0)) for side in sides]
    for start, end in pairwise(sorted(set(cuts[0]) & set(cuts[1]))):
        both = zip(sides, cuts, strict=True)
        yield start, [side[bisect_left(own, start) : bisect_left(own, end)] for side, own in both]


def _on_common_words(runs: list[list[_Sentence]]) -> list[Example]:
    """Words are cut wherever either person's are."""
    placed = [
        list(zip(run, accumulate((len(s.text) for s in run), initial=0), strict=False))
        for run in runs
    ]
    edges = sorted({at + edge for side in placed for s, at in side for edge in s.edges})
    text, number = "".join(s.text for s in runs[0]), {edge: n for n, edge in enumerate(edges)}
    words = tuple(text[start:end] for start, end in pairwise(edges))
    return [
        Example(
            words,
            tuple(
                Mention(number[at + m.start], number[at + m.end], m.label)
                for s, at in side
                for m in s.mentions
            ),
        )
        for side in placed
    ]
