"""Nested mentions, from two flat models: one of the outermost mentions, one of the innermost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spanseed.engine.io.atomic import staged
from spanseed.engine.models import checkpoint
from spanseed.engine.models.interfaces import Tagger
from spanseed.engine.records import (
    EntityType,
    Example,
    Mention,
    Prediction,
    Words,
    flatten,
    outer_first,
    overlap,
)

# Chosen on GUM's development set.
_LEAST_INNER_SCORE, _LEAST_OUTER_SCORE = 0.5, 0.35


@dataclass(frozen=True)
class NestedTagger:
    outer: Tagger
    inner: Tagger

    @property
    def types(self) -> Sequence[EntityType]:
        return self.outer.types

    def predict(self, sentences: Sequence[Words]) -> list[Prediction]:
        return list(map(combined, self.outer.predict(sentences), self.inner.predict(sentences)))

    def save(self, folder: Path) -> None:
        checkpoint.check_writable(folder)
        with staged(folder.resolve()) as draft:
            self.outer.save(draft)
            self.inner.save(draft / checkpoint.INNER)
            checkpoint.mark_nested(draft)


def outermost(example: Example) -> Example:
    return replace(example, mentions=tuple(flatten(example.mentions)[0]))


def innermost(example: Example) -> Example:
    own = example.mentions
    bare = (mention for mention in own if not any(_holds(mention, other) for other in own))
    return replace(example, mentions=tuple(flatten(bare)[0]))


def combined(outer: Prediction, inner: Prediction) -> Prediction:
    """A likely inner mention joins an outer one that holds it, and replaces an unlikely one."""
    kept = list(outer.mentions)
    for mention in inner.mentions:
        if (mention.score or 0.0) >= _LEAST_INNER_SCORE:
            met = [other for other in kept if overlap(other, mention)]
            firm = [other for other in met if (other.score or 0.0) >= _LEAST_OUTER_SCORE]
            if all(_holds(other, mention) or _holds(mention, other) for other in firm):
                kept = [mention, *(other for other in kept if other in firm or other not in met)]
    confidence = min([outer.confidence, *(mention.score or 0.0 for mention in kept)])
    return replace(outer, mentions=tuple(sorted(kept, key=outer_first)), confidence=confidence)


def _holds(one: Mention, other: Mention) -> bool:
    return (
        one.start <= other.start and other.end <= one.end and outer_first(one) != outer_first(other)
    )
