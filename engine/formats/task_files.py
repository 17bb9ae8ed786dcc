"""Making a task from files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spanseed.engine import formats
from spanseed.engine.errors import InputError, SpanseedError
from spanseed.engine.formats import type_list
from spanseed.engine.formats.options import ReadOptions
from spanseed.engine.models.interfaces import Task
from spanseed.engine.records import EntityType, Example, Status
from spanseed.engine.text.tag_schemes import name_key


def read_task(
    support: Path | None,
    given_types: Path | Sequence[EntityType] | None,
    unlabelled: Path | None,
    options: ReadOptions,
) -> Task:
    """A type that `support` has no example of counts as one that nobody looked for."""
    examples = [
        document.example_of(sentence)
        for document in (formats.read(support, options) if support else ())
        for sentence in document.sentences
        if sentence.status is Status.CONFIRMED
    ]
    if support is None and given_types is None:
        raise SpanseedError("Give labelled sentences, or types with their descriptions, or both.")
    types = type_list.read(given_types) if isinstance(given_types, Path) else given_types
    types = types or _types_used(examples)
    # CoNLL writes "Side effect" as Side_effect, and people write DRUG for Drug.
    names = {name_key(entity_type.name): entity_type.name for entity_type in types}
    names |= {entity_type.name: entity_type.name for entity_type in types}
    examples = [_respelled(example, names) for example in examples]
    unseen = frozenset(names.values()) - {m.label for e in examples for m in e.mentions}
    examples = [replace(example, unchecked=unseen) for example in examples]
    pool = formats.read(unlabelled, replace(options, labels=False)) if unlabelled else ()
    words = [document.words_of(sentence) for document in pool for sentence in document.sentences]
    try:
        return Task(types, examples, words)
    except SpanseedError as error:
        if file := support or (given_types if isinstance(given_types, Path) else None):
            raise InputError(str(file), None, str(error)) from None
        raise


def _types_used(examples: Iterable[Example]) -> list[EntityType]:
    names: dict[str, str] = {}
    for example in examples:
        for mention in example.mentions:
            names.setdefault(name_key(mention.label), mention.label)
    return [EntityType(name) for name in sorted(names.values())]


def _respelled(example: Example, names: dict[str, str]) -> Example:
    mentions = (
        replace(m, label=names.get(m.label) or names.get(name_key(m.label), m.label))
        for m in example.mentions
    )
    return replace(example, mentions=tuple(mentions))
