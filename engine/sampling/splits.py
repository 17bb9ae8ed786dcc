"""A seeded split of documents into train, dev and test."""

import hashlib
import re
from collections.abc import Collection, Sequence

from spanseed.engine.errors import SpanseedError

PARTS = ("train", "dev", "test")


def shares_of(typed: str | Sequence[float]) -> list[float]:
    """From "80/10/10", "0.8, 0.1, 0.1" or the numbers themselves."""
    try:
        given = re.split(r"[/,:;\s%-]+", typed.strip(" %")) if isinstance(typed, str) else typed
        shares = [float(share) for share in given]
    except ValueError:
        shares = []
    if len(shares) != len(PARTS) or min(shares) < 0 or not 0 < sum(shares) < 1e9:
        raise SpanseedError(f"A split has three shares, such as 80/10/10, not “{typed}”.")
    return [share / sum(shares) for share in shares]


def split(numbers: Collection[int], shares: Sequence[float], seed: int) -> dict[str, set[int]]:
    """The documents of each part that has a share; each gets at least one.

    They are dealt in an order that more documents do not disturb, so few change part later on.
    """
    wanted = {part: share for part, share in zip(PARTS, shares, strict=True) if share}
    if len(numbers) < len(wanted):
        raise SpanseedError(
            f"A split by document needs {len(wanted)} documents, and there are {len(numbers)}."
        )
    sizes = {part: max(1, round(share * len(numbers))) for part, share in wanted.items()}
    while surplus := sum(sizes.values()) - len(numbers):
        sizes[max(sizes, key=sizes.__getitem__)] -= 1 if surplus > 0 else -1
    order = iter(sorted(numbers, key=lambda n: hashlib.sha256(f"{seed} {n}".encode()).digest()))
    return {part: {next(order) for _ in range(size)} for part, size in sizes.items()}
