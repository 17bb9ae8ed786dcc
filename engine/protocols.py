"""What every method offers. The app, the command line and the Python API know nothing more."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import EntityType, Example, Prediction, Term
from spanseed.engine.settings import MethodSettings
from spanseed.engine.tags import check_distinct

DEFAULT_METHOD = "tfp"
DEFAULT_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DEVICES = ("auto", "cpu", "cuda", "mps")
# Every type takes two of the encoder's positions away from the sentence.
MAX_TYPES = 100
MAX_SEED = 2**32 - 1

Words = Sequence[str]


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int = 0  # 0 where it is not known
    loss: float | None = None


# A callback cancels the work by raising.
OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    pass


def one_scale(on_progress: OnProgress, lengths: Sequence[int]) -> list[OnProgress]:
    """A callback for each of several stages, so that one bar, and its time left, spans them all."""

    def report(start: int, length: int, progress: Progress) -> None:
        done = start + length * progress.done // max(1, progress.total)
        on_progress(replace(progress, done=done, total=sum(lengths)))

    starts = accumulate(lengths, initial=0)
    return [partial(report, start, length) for start, length in zip(starts, lengths, strict=False)]


@dataclass(frozen=True)
class Task:
    """What to learn from. Making one checks that there is enough."""

    types: Sequence[EntityType]
    examples: Sequence[Example]
    unlabelled: Sequence[Words] = ()
    terms: Sequence[Term] = ()  # for the methods that remember mentions

    def __post_init__(self) -> None:
        names = [entity_type.name for entity_type in self.types]
        counts = self.mention_counts()
        if not counts:
            raise SpanseedError("There is nothing to learn from: label at least one entity.")
        if all(len(e.words) == sum(m.end - m.start for m in e.mentions) for e in self.examples):
            raise SpanseedError(
                "Every word is labelled. Add a sentence with words that are not entities."
            )
        if unknown := sorted(counts.keys() - names):
            raise SpanseedError(
                f"The labels use {', '.join(unknown)}, but the types are {', '.join(names)}."
            )
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise SpanseedError(f"The type {repeated[0]} is listed twice.")
        if len(names) > MAX_TYPES:
            raise SpanseedError(f"There are {len(names)} types; the limit is {MAX_TYPES}.")
        check_distinct(names)

    def mention_counts(self) -> Counter[str]:
        return Counter(m.label for example in self.examples for m in example.mentions)


@dataclass(frozen=True, kw_only=True)
class AdaptOptions:
    method: str = DEFAULT_METHOD
    encoder: str | None = None  # None: the earlier model's, or else the method's own
    start_from: Path | None = None
    seed: int = 0
    device: str = "auto"
    full_precision: bool = False  # on a CPU, tag in torch and not in 8 bits
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that differ from the method's

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= MAX_SEED:
            raise SpanseedError(f"The seed must be from 0 to {MAX_SEED}, not {self.seed}.")


class Tagger(Protocol):
    @property
    def types(self) -> Sequence[EntityType]: ...

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]: ...

    def save(self, folder: Path) -> None: ...


class Method(Protocol):
    """A module in `engine.methods`."""

    Settings: type[MethodSettings]

    def adapt(self, task: Task, options: AdaptOptions, on_progress: OnProgress) -> Tagger: ...

    def load(self, folder: Path, device: str, on_progress: OnProgress) -> Tagger: ...
