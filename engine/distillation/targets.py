"""What the student is to say for each word: the teacher's probabilities, or a person's label."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spanseed.engine.methods.nested import NestedTagger, outermost
from spanseed.engine.models.inference import chunks
from spanseed.engine.models.interfaces import Tagger, Task
from spanseed.engine.models.windows import Floats
from spanseed.engine.progress import OnProgress, Progress
from spanseed.engine.records import Example, Mention, Prediction, Words, overlap
from spanseed.engine.text.phrase_memory import PhraseMemory

_CHUNK = 256
# A few labelled sentences are repeated, up to this share of the others, so that they are heard.
_LABELLED_SHARE, _MOST_REPEATS = 0.15, 6


@dataclass(frozen=True)
class Target:
    words: Words
    chances: Floats  # [words, 1 + 2N], for O, B-1 ... B-N, I-1 ... I-N
    mentions: Sequence[Mention] = ()  # those that may be replaced, in order


def targets_of(teacher: Tagger, task: Task, on_progress: OnProgress) -> list[Target]:
    """A person's labels hold in their own sentences, and for the same phrases in the others."""
    numbers = {entity_type.name: n for n, entity_type in enumerate(task.types, start=1)}
    task = replace(task, examples=list(map(outermost, task.examples)))  # a student is flat
    memory = PhraseMemory.of(task.examples, task.terms)
    sentences = [*(example.words for example in task.examples), *task.unlabelled]
    guesses = _predictions(
        teacher.outer if isinstance(teacher, NestedTagger) else teacher, sentences, on_progress
    )
    labelled = [_labelled(example, next(guesses), numbers) for example in task.examples]
    others = [_taught(words, next(guesses), memory, numbers) for words in task.unlabelled]
    repeats = round(_LABELLED_SHARE * len(others) / max(1, len(labelled)))
    return labelled * min(max(1, repeats), _MOST_REPEATS) + others


def _predictions(
    teacher: Tagger, sentences: Sequence[Words], on_progress: OnProgress
) -> Iterator[Prediction]:
    for number, chunk in enumerate(chunks(iter(sentences), _CHUNK)):
        on_progress(Progress("The teacher reads the texts", number * _CHUNK, len(sentences)))
        yield from teacher.predict(chunk)


def _labelled(example: Example, guess: Prediction, numbers: dict[str, int]) -> Target:
    """The teacher speaks only of the types that nobody looked for."""
    kept = [
        mention
        for mention in guess.mentions
        if mention.label in example.unchecked
        and not any(overlap(mention, own) for own in example.mentions)
    ]
    chances = _outside(len(example.words), numbers)
    _mark(chances, [*kept, *example.mentions], numbers)
    return Target(example.words, chances, _in_order([*kept, *example.mentions]))


def _taught(
    words: Words, guess: Prediction, memory: PhraseMemory, numbers: dict[str, int]
) -> Target:
    if guess.marginals is None:
        chances = _outside(len(words), numbers)
        _mark(chances, guess.mentions, numbers)
    else:
        chances = guess.marginals.copy()
    recalled = [m for m in memory.recall(words) if m.label in numbers and (m.score or 0.0) > 0.5]
    retyped = [m for m in recalled if any(_only_retypes(m, other) for other in guess.mentions)]
    amended = set(memory.amend(words, guess, recalled).mentions)
    for rejected in set(guess.mentions) - amended:
        chances[rejected.start : rejected.end] = _outside(1, numbers)
    _mark(chances, [*amended.difference(guess.mentions), *retyped], numbers)
    return Target(words, chances, _in_order([*amended, *retyped]))


def _in_order(mentions: Iterable[Mention]) -> list[Mention]:
    """Of two on the same words, the later one counts."""
    by_start = {mention.start: mention for mention in mentions}
    return [by_start[start] for start in sorted(by_start)]


def _only_retypes(one: Mention, other: Mention) -> bool:
    return (one.start, one.end) == (other.start, other.end) and one.label != other.label


def _outside(length: int, numbers: dict[str, int]) -> Floats:
    return np.tile(np.eye(1, 1 + 2 * len(numbers), dtype=np.float32), (length, 1))


def _mark(chances: Floats, mentions: Iterable[Mention], numbers: dict[str, int]) -> None:
    for mention in mentions:
        rows = chances[mention.start : mention.end]
        score = 1.0 if mention.score is None else mention.score
        rows[:] = (1 - score) * _outside(1, numbers)
        rows[0, numbers[mention.label]] = score
        rows[1:, len(numbers) + numbers[mention.label]] = score
