"""The training corpora, what their tags mean, and an endless seeded stream of their sentences."""

import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pydantic import BaseModel, Field, PositiveFloat

from spanseed.engine import formats
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.neural.targets import DOUBTFUL
from spanseed.engine.records import Example

OPEN_CORPORA = Path(__file__).with_name("open-corpora.toml")
_KEPT_EMPTY_SHARE = 0.2


class TypeEntry(BaseModel, extra="forbid"):
    parent: str | None = None
    names: list[str] = Field(min_length=1)
    descriptions: list[str] = []


class CorpusEntry(BaseModel, extra="forbid"):
    share: PositiveFloat = 10
    tags: dict[str, str] = {}
    covers: list[str] = []
    partial: list[str] = []


class Taxonomy(BaseModel, extra="forbid"):
    """The file that `OPEN_CORPORA` is an example of."""

    corpora: dict[str, CorpusEntry] = {}
    types: dict[str, TypeEntry] = {}

    def lineage(self, name: str) -> list[str]:
        """The type, its parent, and so on up."""
        line = [name]
        while parent := self.types[line[-1]].parent:
            if parent in line or parent not in self.types:
                raise SpanseedError(f"The type {line[-1]} cannot have {parent} as its parent.")
            line.append(parent)
        return line


@dataclass(frozen=True)
class Corpus:
    """Its mentions are labelled with the taxonomy's types, or as `DOUBTFUL` to teach nothing."""

    name: str
    share: float
    examples: Sequence[Example]
    complete: frozenset[str]  # the types of which every mention is marked


def read_corpora(folder: Path, taxonomy_file: Path) -> tuple[list[Corpus], Taxonomy]:
    """Every CoNLL file in the folder. A tag that the taxonomy lacks becomes a type of its own."""
    try:
        taxonomy = Taxonomy.model_validate(tomllib.loads(taxonomy_file.read_text("utf-8")))
    except ValueError as error:
        cause = " ".join(line.strip() for line in str(error).splitlines()[:3])
        raise InputError(str(taxonomy_file), None, cause) from None
    if not (files := sorted(folder.glob("*.conll"))):
        raise SpanseedError(f"{folder} holds no .conll file.")
    return [_read_corpus(file, taxonomy) for file in files], taxonomy


def _read_corpus(file: Path, taxonomy: Taxonomy) -> Corpus:
    entry = taxonomy.corpora.get(file.stem, CorpusEntry())
    documents = formats.read(file, ReadOptions())
    examples = [_relabelled(d.example_of(s), entry) for d in documents for s in d.sentences]
    if not (used := {m.label for example in examples for m in example.mentions} - {DOUBTFUL}):
        raise InputError(str(file), None, "it has no labels")
    for name in sorted(used - taxonomy.types.keys()):
        taxonomy.types[name] = TypeEntry(names=[name])
    complete = used.union(entry.covers).difference(entry.partial)
    return Corpus(file.stem, entry.share, examples, frozenset(complete))


def _relabelled(example: Example, entry: CorpusEntry) -> Example:
    def label(tag: str, start: int) -> str:
        # Corpora disagree on whether a user's handle is a name.
        is_handle = "@" in example.words[max(0, start - 1) : start + 1]
        return DOUBTFUL if is_handle else entry.tags.get(tag, tag)

    mentions = (replace(m, label=label(m.label, m.start)) for m in example.mentions)
    return replace(example, mentions=tuple(mentions))


def sentence_stream(corpora: Sequence[Corpus], rng: Random) -> Iterator[tuple[int, Example]]:
    """A corpus's number and one of its sentences, so that each corpus has its share of words."""
    streams = [_shuffled_rounds(corpus.examples, rng) for corpus in corpora]
    used = [0.0] * len(corpora)
    while True:
        number = used.index(min(used))
        example = next(streams[number])
        used[number] += len(example.words) / corpora[number].share
        yield number, _recased(example, rng)


def _shuffled_rounds(examples: Sequence[Example], rng: Random) -> Iterator[Example]:
    while True:
        for example in rng.sample(examples, len(examples)):
            if example.mentions or rng.random() < _KEPT_EMPTY_SHARE:
                yield example


def _recased(example: Example, rng: Random) -> Example:
    """Queries come in lower case and headlines in capitals, so case must not be relied on."""
    cases: list[Callable[[str], str]] = [str, str.lower, str.upper, str.capitalize]
    (recase,) = rng.choices(cases, [84, 12, 2, 2])
    return replace(example, words=tuple(map(recase, example.words)))
