"""The bounded set of sentences that the live model keeps suggestions for."""

from collections.abc import Iterable, Sequence

from spanseed.storage import pool, queues, sentences
from spanseed.storage.pool import PoolState
from spanseed.storage.project import Database
from spanseed.storage.queues import Order, Queue
from spanseed.storage.sentences import StoredSentence

MAX_POOL_WORDS = 50_000
_DRAWN_AT_ONCE = 200
_SWAPPED_AT_ONCE = 16
_FOUND_BY_NAME = 20


class SentencePool:
    def __init__(self, max_words: int = MAX_POOL_WORDS) -> None:
        self.sentences: dict[int, StoredSentence] = {}  # only their words are up to date
        self.states: dict[int, PoolState] = {}
        self._max_words = max_words
        self._random_key = -1.0
        self._stamp: tuple[int, ...] = ()
        self._more_to_draw = True
        self._searched: set[str] = set()

    def update(self, db: Database, pinned: Sequence[int]) -> None:
        """Drop what was confirmed, and fill up with random sentences. The `pinned` always stay."""
        if (stamp := pool.stamp(db)) != self._stamp:
            self._random_key, self._stamp, self._more_to_draw = -1.0, stamp, True
        self.sentences |= sentences.by_ids(db, [n for n in pinned if n not in self.sentences])
        if self._more_to_draw and (room := self._room()) > 0:
            limit = min(_DRAWN_AT_ONCE, 1 + room // 50)
            drawn, self._random_key = pool.draw(db, self._random_key, limit)
            self._more_to_draw = len(drawn) == limit
            self._add(drawn)
        kept = set(pinned)
        states = pool.states(db, self.sentences).items()
        self.states = {n: own for n, own in states if own.to_do or own.skipped or n in kept}
        self.sentences = {n: s for n, s in self.sentences.items() if n in self.states}

    @property
    def growing(self) -> bool:
        return self._more_to_draw and self._room() > 0

    def add_mentions_of(self, db: Database, name: str) -> None:
        """A rare type may not be in a random sample, but its name is a lead to it."""
        if name not in self._searched:
            self._searched.add(name)
            queue = Queue(search=name, order=Order.RANDOM)
            self._add(queues.following(db, queue, 0, (), _FOUND_BY_NAME))

    def make_room(self, dullest_first: Iterable[int]) -> None:
        """Swap a few sentences out, so that in time all of a large project passes through."""
        room = self._room()
        for swapped, number in enumerate(dullest_first if room <= 0 else ()):
            if room > 0 and swapped >= _SWAPPED_AT_ONCE:
                break
            room += len(self.sentences.pop(number).words)
            del self.states[number]

    def _add(self, found: Iterable[StoredSentence]) -> None:
        self.sentences |= {sentence.id: sentence for sentence in found}

    def _room(self) -> int:
        return self._max_words - sum(len(s.words) for s in self.sentences.values())
