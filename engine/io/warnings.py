"""What reading or writing had to leave out. Nothing is dropped in silence."""

import warnings
from collections import Counter
from collections.abc import Iterator

from spanseed.engine.errors import place


class Notes:
    """Counts by cause, each with the place where it first came up."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.at: tuple[str, int | None] | None = None  # the file and line that are being read
        self._firsts: dict[str, str] = {}

    def add(self, cause: str, count: int = 1) -> None:
        if count:
            self.counts[cause] += count
            self._firsts.setdefault(cause, place(*self.at) if self.at else "")

    def include(self, other: "Notes") -> None:
        self.counts += other.counts
        self._firsts = other._firsts | self._firsts

    def __iter__(self) -> Iterator[str]:
        for cause, count in self.counts.items():
            first = self._firsts[cause]
            where = f" ({'first: ' if count > 1 else ''}{first})" if first else ""
            yield f"{cause}: {count:,}{where}"

    def warn(self) -> None:
        for line in self:
            warnings.warn(line, stacklevel=3)
