"""N-way K-shot episodes, drawn as Few-NERD draws them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from spanseed.engine.errors import SpanseedError
from spanseed.engine.records import EntityType, Example

_TRIES = 200


@dataclass(frozen=True)
class Episode:
    """Two sets of sentences with no other types in them, and K to 2K mentions of each of these."""

    types: list[EntityType]
    support: list[Example]
    query: list[Example]


class EpisodeSampler:
    def __init__(
        self, types: Sequence[EntityType], examples: Sequence[Example], *, ways: int, shots: int
    ) -> None:
        self._ways, self._shots = ways, shots
        self._by_labels: dict[frozenset[str], list[Example]] = defaultdict(list)
        for example in dict.fromkeys(examples):  # so that no query is also in the support
            if example.mentions:
                self._by_labels[frozenset(m.label for m in example.mentions)].append(example)
        used = frozenset[str]().union(*self._by_labels)
        self._types = [entity_type for entity_type in types if entity_type.name in used]
        if len(self._types) < ways:
            raise SpanseedError(f"An episode needs {ways} types, but {len(used)} have examples.")

    def draw(self, rng: Random) -> Episode:
        for _ in range(_TRIES):
            types = rng.sample(self._types, self._ways)
            names = {entity_type.name for entity_type in types}
            unused = [e for held, group in self._by_labels.items() if held <= names for e in group]
            rng.shuffle(unused)
            if (support := self._take(names, unused)) and (query := self._take(names, unused)):
                return Episode(types, support, query)
        raise SpanseedError(
            f"There are too few sentences for {self._ways}-way {self._shots}-shot episodes."
        )

    def _take(self, names: set[str], unused: list[Example]) -> list[Example]:
        """Move sentences out of `unused` until each type has its shots. Empty if they run out."""
        taken: list[Example] = []
        counts: Counter[str] = Counter()
        for place in reversed(range(len(unused))):
            added = Counter(mention.label for mention in unused[place].mentions)
            helps = any(counts[name] < self._shots for name in added)
            if helps and max((counts + added).values()) <= 2 * self._shots:
                taken.append(unused.pop(place))
                counts += added
                if all(counts[name] >= self._shots for name in names):
                    return taken
        return []
