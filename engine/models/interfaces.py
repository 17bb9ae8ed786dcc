"""What every method offers. The app, the command line and the Python API know nothing more."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from spanseed.engine.errors import SpanseedError
from spanseed.engine.models.settings import MethodSettings
from spanseed.engine.progress import OnProgress
from spanseed.engine.records import EntityType, Example, Prediction, Term, Words
from spanseed.engine.text.phrase_matcher import covered
from spanseed.engine.text.tag_schemes import check_distinct

DEFAULT_METHOD = "tfp"
DEFAULT_ENCODER = "sentence-transformers/all-mpnet-base-v2"
DEVICES = ("auto", "cpu", "cuda", "mps")
# Every type takes two of the encoder's positions away from the sentence.
MAX_TYPES = 100
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Task:
    """What to learn from. With a start, the types alone are enough."""

    types: Sequence[EntityType]
    examples: Sequence[Example]
    unlabelled: Sequence[Words] = ()
    terms: Sequence[Term] = ()  # for the methods that remember mentions

    def __post_init__(self) -> None:
        names = [entity_type.name for entity_type in self.types]
        counts = self.mention_counts()
        if not names:
            raise SpanseedError("There is nothing to learn from: label at least one entity.")
        if counts and all(len(e.words) == len(covered(e.mentions)) for e in self.examples):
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
    nested: bool = False  # learn the mentions inside others too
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
