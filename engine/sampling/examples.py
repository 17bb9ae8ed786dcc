"""Drawing and varying labelled sentences for training."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from spanseed.engine.records import Example, Mention

_SORTED_BATCHES = 4


def covering_sample(
    examples: Sequence[Example], max_words: int, rng: random.Random
) -> list[Example]:
    shuffled = rng.sample(range(len(examples)), len(examples))
    return [examples[number] for number in covering_numbers(examples, shuffled, max_words)]


def covering_numbers(
    examples: Sequence[Example], order: Iterable[int], max_words: int
) -> list[int]:
    """About `max_words` of the examples, drawn from each type in turn so that rare ones stay."""
    by_type: dict[str | None, list[int]] = defaultdict(list)
    for number in order:
        labels: list[str | None] = [mention.label for mention in examples[number].mentions]
        for label in dict.fromkeys(labels or [None]):
            by_type[label].append(number)

    chosen: set[int] = set()
    words = 0
    for turn in zip_longest(*by_type.values()):
        fresh = {number for number in turn if number is not None} - chosen
        chosen |= fresh
        words += sum(len(examples[number].words) for number in fresh)
        if words >= max_words:
            break
    return sorted(chosen)


def with_unseen_types_absent(examples: Sequence[Example]) -> list[Example]:
    """A type with no example must count as absent, or nothing would hold it back."""
    seen = {mention.label for example in examples for mention in example.mentions}
    return [replace(example, unchecked=example.unchecked & seen) for example in examples]


def varied_examples(
    examples: Sequence[Example], swap_chance: float, rng: random.Random
) -> Iterator[Example]:
    """The examples in endless shuffled rounds, some mentions swapped for others of their type."""
    known: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for example in examples:
        for mention in example.mentions:
            known[mention.label].append(example.words[mention.start : mention.end])

    while True:
        for example in rng.sample(examples, len(examples)):
            words: list[str] = []
            mentions, position = [], 0
            for mention in example.mentions:
                name = example.words[mention.start : mention.end]
                if rng.random() < swap_chance:
                    name = rng.choice(known[mention.label])
                words += example.words[position : mention.start]
                mentions.append(Mention(len(words), len(words) + len(name), mention.label))
                words += name
                position = mention.end
            yield Example((*words, *example.words[position:]), tuple(mentions), example.unchecked)


def batches(
    stream: Iterator[Example], words: int, overhead: int, rng: random.Random
) -> Iterator[list[Example]]:
    """Batches of about `words` words, each sentence counting `overhead` more than it has.

    The sentences in a batch are of like length, so that little is padding.
    """

    def take(examples: Iterator[Example], room: int) -> list[Example]:
        taken = []
        while room > 0 and (example := next(examples, None)):
            taken.append(example)
            room -= max(1, len(example.words) + overhead)
        return taken

    while True:
        drawn = sorted(take(stream, _SORTED_BATCHES * words), key=lambda e: len(e.words))
        made = list(iter(partial(take, iter(drawn), words), []))
        yield from rng.sample(made, len(made))
