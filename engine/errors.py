"""Errors whose message is meant for the user, as one line and without a traceback."""


class SpanseedError(Exception):
    """Something the user can put right. The message says what."""


class InputError(SpanseedError):
    """A fault in a file, named with its place."""

    def __init__(self, source: str, line: int | None, cause: str) -> None:
        place = source if line is None else f"{source}, line {line}"
        super().__init__(f"{place}: {cause}")
