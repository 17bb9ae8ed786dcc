"""Reporting how long work is getting on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate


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
