"""One module for each file format. `reading` and `writing` choose among them."""

from spanseed.engine.formats.reading import read
from spanseed.engine.formats.writing import write

__all__ = ["read", "write"]
