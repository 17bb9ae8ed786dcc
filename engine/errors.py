"""Errors whose message is meant for the user, as one line and without a traceback."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Question(NamedTuple):
    """The reading option that would settle what a file leaves open."""

    option: Literal["column", "offsets", "tag_names"]
    choices: Sequence[str] = ()  # the likeliest first


class SpanseedError(Exception):
    """Something the user can put right. The message says what."""

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question


class InputError(SpanseedError):
    """A fault in a file, named with its place."""

    def __init__(
        self, source: str, line: int | None, cause: str, question: Question | None = None
    ) -> None:
        super().__init__(f"{place(source, line)}: {cause}", question)
        self.cause = cause


class NoTextError(InputError):
    """A file with nothing to read. Among others in a folder, it is passed over."""


def place(source: str, line: int | None) -> str:
    return source if line is None else f"{source}, line {line}"
