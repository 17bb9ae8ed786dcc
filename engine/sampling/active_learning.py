"""The query strategy: which sentences to label next, from a model's predictions on them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush, nlargest

import numpy as np

from spanseed.engine.decoding.chain import Scores
from spanseed.engine.records import EntityType, Example, Prediction, Words

# A person learns the task on the first sentences, so these are easy. So are two in three of the
# next twenty.
_EASY_SENTENCES, _EASY_WORDS = 10, 12
# A sentence more likely than not holds a type once it stands out by this many standard deviations.
_STANDING_OUT = 2.5
# A type may be absent from the texts. After so many sentences for each type, its search slows.
_PATIENCE = 10
_SLOW_SEARCH = 5  # every fifth sentence


@dataclass(frozen=True)
class Candidate:
    words: Words
    prediction: Prediction
    likeness: Scores | None = None  # to each type's description


def missing_types(types: Sequence[EntityType], examples: Sequence[Example]) -> list[int]:
    """The numbers of the types that have no example."""
    seen = {mention.label for example in examples for mention in example.mentions}
    return [number for number, entity_type in enumerate(types) if entity_type.name not in seen]


def most_useful(
    candidates: Sequence[Candidate],
    types: Sequence[EntityType],
    examples: Sequence[Example],
    limit: int,
) -> list[int]:
    """The numbers of the best `limit` candidates, in order."""
    limit, missing = min(limit, len(candidates)), missing_types(types, examples)
    unsure = _varied(candidates, _doubts(candidates, types, examples), limit)
    likely = _varied(candidates, _promise(candidates, missing), limit)
    ease = _ease(candidates, examples)
    easy, easy_count = _varied(candidates, ease, limit), sum(map(bool, ease))
    searched = min(
        (sum(types[n].name not in e.unchecked for e in examples) for n in missing), default=0
    )
    every = 1 if searched < _PATIENCE * (1 + len(missing)) else _SLOW_SEARCH
    chosen: dict[int, None] = {}
    for turn in range(len(examples), len(examples) + limit):
        is_warm_up = turn < _EASY_SENTENCES or (turn < 3 * _EASY_SENTENCES and turn % 3 > 0)
        if is_warm_up and easy_count > len(chosen):
            source = easy
        elif missing and (turn % every == 0 or len(missing) == len(types)):
            source = likely
        else:
            source = unsure
        chosen[next(number for number in source if number not in chosen)] = None
    return list(chosen)


def _ease(candidates: Sequence[Candidate], examples: Sequence[Example]) -> list[float]:
    """How quick a sentence is to judge: short, with sure suggestions, best of a rare type."""
    counts = Counter(mention.label for example in examples for mention in example.mentions)
    return [
        c.prediction.confidence
        * max((1 / math.sqrt(1 + counts[m.label]) for m in c.prediction.mentions), default=0.0)
        / (1 + abs(len(c.words) - _EASY_WORDS) / _EASY_WORDS)
        for c in candidates
    ]


def _doubts(
    candidates: Sequence[Candidate], types: Sequence[EntityType], examples: Sequence[Example]
) -> list[float]:
    """The model's uncertainty, raised where it sees a type with fewer examples than the mean."""
    counts = Counter(mention.label for example in examples for mention in example.mentions)
    mean = max(1.0, counts.total() / len(types))
    shortage = {t.name: max(0.0, 1 - counts[t.name] / mean) for t in types}
    return [
        c.prediction.uncertainty
        * (1 + max((shortage[m.label] for m in c.prediction.mentions), default=0))
        for c in candidates
    ]


def _promise(candidates: Sequence[Candidate], missing: Sequence[int]) -> list[float]:
    """How far a sentence stands out as like the missing types' descriptions."""
    rated = {n: c.likeness[missing] for n, c in enumerate(candidates) if c.likeness is not None}
    promise = np.zeros(len(candidates))
    if rated:
        likeness = np.stack(list(rated.values()))
        scores = (likeness - likeness.mean(axis=0)) / (likeness.std(axis=0) + 1e-9)
        promise[list(rated)] = (1 / (1 + np.exp(2 * (_STANDING_OUT - scores)))).sum(axis=1)
    return list(promise.tolist())


def _varied(candidates: Sequence[Candidate], worth: Sequence[float], limit: int) -> Iterator[int]:
    """Best first, each worth less by the share of its rare words that earlier ones have shown."""
    shortlist = nlargest(3 * limit, range(len(candidates)), key=worth.__getitem__)
    words = {n: {word.casefold() for word in candidates[n].words} for n in shortlist}
    frequency = Counter(word for own in words.values() for word in own)
    rarity = {word: math.log(1 + len(shortlist) / times) for word, times in frequency.items()}
    shown: set[str] = set()

    def now_worth(number: int) -> float:
        own = words[number]
        fresh = math.fsum(rarity[word] for word in own - shown)
        return worth[number] * fresh / math.fsum(rarity[word] for word in own)

    # Worth only falls, so a sentence that still leads once its worth is updated is the best.
    heap = [(-worth[number], number) for number in shortlist]
    heapify(heap)
    for _ in range(limit):
        _, number = heappop(heap)
        while heap and (updated := (-now_worth(number), number)) > heap[0]:
            heappush(heap, updated)
            _, number = heappop(heap)
        shown |= words[number]
        yield number
