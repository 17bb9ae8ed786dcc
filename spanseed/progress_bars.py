"""Progress as bars on standard error, if that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from spanseed.engine.progress import OnProgress, Progress, ignore_progress

_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {n}/{total} [{elapsed}<{remaining}{postfix}]"


@contextmanager
def progress_bars(show: bool = True) -> Iterator[OnProgress]:
    """One bar at a time, each wiped when its stage is over, so that an error stands alone."""
    bar: Any = None

    def draw(progress: Progress) -> None:
        nonlocal bar
        if bar is None or (bar.desc, bar.total or 0) != (progress.stage, progress.total):
            if bar is not None:
                bar.close()
            bar = tqdm(
                desc=progress.stage,
                total=progress.total or None,
                bar_format=_FORMAT if progress.total else "{desc} [{elapsed}]",
                leave=False,
            )
        if progress.loss is not None:
            bar.set_postfix(loss=f"{progress.loss:.3f}", refresh=False)
        bar.update(progress.done - bar.n)

    try:
        yield draw if show and sys.stderr.isatty() else ignore_progress
    finally:
        if bar is not None:
            bar.close()
