"""Tables, [from, to], of log weights between the states O, B-1 ... B-N, I-1 ... I-N."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from pydantic import BaseModel, PositiveInt

from spanseed.engine.decoding.chain import Chain, Scores, state_scores
from spanseed.engine.records import EntityType, Example, Prediction


def legal(type_count: int) -> Scores:
    """Zero, but for minus infinity into an I state from anywhere outside its own type."""
    table = np.zeros((1 + 2 * type_count, 1 + 2 * type_count))
    table[:, 1 + type_count :] = np.where(_own_type(type_count), 0.0, -np.inf)
    return table


def costed(type_count: int, *, mention: float, switch: float, touch: float) -> Scores:
    """Opening a `mention` costs more right after another type (`switch`) or its own (`touch`)."""
    table = legal(type_count)
    table[1:, 1 : 1 + type_count] = np.where(_own_type(type_count)[1:], -touch, -switch)
    table[:, 1 : 1 + type_count] -= mention
    return table


class Moves(BaseModel, frozen=True, extra="forbid"):
    """StructShot's abstract transitions, which hold for any types. Each count starts at one."""

    stay_out: PositiveInt = 1
    enter: PositiveInt = 1
    leave: PositiveInt = 1
    stay_in: PositiveInt = 1
    switch: PositiveInt = 1

    @classmethod
    def count(cls, examples: Iterable[Example]) -> "Moves":
        counts = Counter(cls.model_fields.keys())
        for example in examples:
            labels: list[str | None] = [None] * len(example.words)
            for m in example.mentions:
                labels[m.start : m.end] = [m.label] * (m.end - m.start)
            counts.update(_move(before, label) for before, label in pairwise([None, *labels]))
        return cls(**counts)

    def decode(
        self, sentences: Iterable[Scores], types: Sequence[EntityType], weight: float
    ) -> list[Prediction]:
        """Each sentence's mentions, from its words' scores for the types, [words, 1 + N]."""
        chain = Chain([t.name for t in types], self.table(len(types), weight))
        return chain.decode([state_scores(scores) for scores in sentences])

    def table(self, type_count: int, weight: float) -> Scores:
        """The counts spread evenly over the types and raised to `weight`; at 0, all moves tie.

        These are moves between IO tags, so a run of one type is always one mention.
        """
        own = _own_type(type_count)
        shares = np.zeros((1 + 2 * type_count, 1 + type_count))
        shares[0] = [self.stay_out, *[self.enter / type_count] * type_count]
        shares[1:, 0] = self.leave
        shares[1:, 1:] = np.where(own[1:], self.stay_in, self.switch / max(1, type_count - 1))
        logs = weight * np.log(shares)
        logs -= np.logaddexp.reduce(logs, axis=1, keepdims=True)
        begin, inside = np.where(own, -np.inf, logs[:, 1:]), np.where(own, logs[:, 1:], -np.inf)
        return np.hstack([logs[:, :1], begin, inside])


def _move(before: str | None, label: str | None) -> str:
    if before is None:
        return "stay_out" if label is None else "enter"
    return "leave" if label is None else "stay_in" if label == before else "switch"


def _own_type(type_count: int) -> Scores:
    """[states, types]: one where the state is of that type."""
    return np.vstack([np.zeros(type_count), np.eye(type_count), np.eye(type_count)])
